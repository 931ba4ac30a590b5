package io.clpulse.executor.capture;

import io.clpulse.executor.trace.LayerLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A folder into which processes, and those that they start, are captured. The caller removes it. */
public final class CaptureFolder {
    private static final long KEEP_FREE_BYTES = 1L << 30;

    /** A program that loads a binary from an earlier run never shows its source. */
    private static final Map<String, String> NO_KERNEL_CACHES = Map.of(
            "OPENCV_OPENCL_CACHE_ENABLE", "0",
            "PYOPENCL_NO_CACHE", "1");

    private final Path folder;
    private final Path library;

    private CaptureFolder(Path folder, Path library) {
        this.folder = folder;
        this.library = library;
    }

    /** The folder is new or empty. The exception's message says why nothing can be captured. */
    public static CaptureFolder create(Path path, CaptureLimits limits) throws IOException {
        Path folder = Files.createDirectories(path).toAbsolutePath();
        Path library = LayerLibrary.unpack("libclpulse-capture.so", folder);
        Files.createDirectory(folder.resolve(CaptureReader.CONTENTS));
        Files.createFile(folder.resolve(CaptureReader.JOURNAL));
        long free = folder.toFile().getUsableSpace();
        new CaptureState(
                        Math.min(limits.bytes(), free / 2),
                        limits.launches(),
                        Math.min(KEEP_FREE_BYTES, free / 4),
                        0,
                        0)
                .write(folder);
        return new CaptureFolder(folder, library);
    }

    /** Give it the process's whole environment, once every other layer is in it. */
    public void addTo(Map<String, String> environment) {
        LayerLibrary.addTo(environment, library);
        environment.put("CLPULSE_CAPTURE", folder.toString());
        environment.putAll(NO_KERNEL_CACHES);
        environment.remove("VIENNACL_CACHE_PATH");
    }

    /** Call it once the processes have ended. */
    public Capture read() throws IOException {
        return Capture.read(folder);
    }
}

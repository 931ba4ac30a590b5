package io.clpulse.cli.setup;

import io.clpulse.executor.opencl.Drivers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A process that uses OpenCL through the loader which a native program would get, and prints that loader's path. It is
 * started with that loader preloaded, and with its temporary folder first on the library path.
 */
final class LoaderProbe {
    static final String PREFIX = "loader=";

    private LoaderProbe() {}

    public static void main(String[] arguments) throws IOException {
        Optional<Path> loader = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(mapping -> mapping.contains("/libOpenCL.so"))
                .map(mapping -> Path.of(mapping.substring(mapping.indexOf('/'))))
                .findFirst();
        if (loader.isPresent()) {
            System.out.println(PREFIX + loader.get());
            System.out.flush();
            // JOCL asks for this name, which may be missing, or belong to another loader.
            Files.createSymbolicLink(Path.of(System.getProperty("java.io.tmpdir"), "libOpenCL.so"), loader.get());
            Drivers.load();
        }
    }
}

package io.clpulse.executor.trace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** The OpenCL layers that are shipped on the class path. */
public final class LayerLibrary {
    private LayerLibrary() {}

    /** No layer can be loaded here, for the reason in the message. */
    public static final class Unavailable extends IOException {
        private static final long serialVersionUID = 1;

        private Unavailable(String reason) {
            super(reason);
        }
    }

    /** Puts a layer last, which is nearest to the program: it sees calls and results as the program does. */
    public static void addTo(Map<String, String> environment, Path library) {
        String layers = environment.merge(
                "OPENCL_LAYERS", library.toString(), (others, ours) -> others.isEmpty() ? ours : others + ":" + ours);
        environment.put("CLPULSE_LAYERS", layers);
    }

    /** Returns the copy in the folder. */
    public static Path unpack(String name, Path folder) throws IOException {
        String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + System.getProperty("os.arch");
        Path copy = folder.resolve(name);
        try (InputStream library = LayerLibrary.class.getResourceAsStream(platform + "/" + name)) {
            if (library == null) {
                throw new Unavailable("this build has no layer for " + platform + "; on Linux, build clpulse here");
            }
            Files.copy(library, copy);
        }
        // On a noexec mount the loader could not map the library, and no file counts as executable.
        if (copy.toFile().setExecutable(true) && !Files.isExecutable(copy)) {
            throw new Unavailable(
                    "the temporary folder is mounted noexec; name another with CLPULSE_JAVA_OPTS=-Djava.io.tmpdir=DIR");
        }
        return copy;
    }
}

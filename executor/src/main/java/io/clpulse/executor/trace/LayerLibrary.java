package io.clpulse.executor.trace;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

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

package io.clpulse.executor.source;

import io.clpulse.schemas.problem.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Tells from what a user named whether it is a CTS list, a CTest build folder or piglit's profile, and reads it. */
public final class Sources {
    private static final String PIGLIT = "piglit:";
    private static final Set<String> INSTALLED_PROFILE = Set.of("cl", "piglit", "piglit:cl", "tests/cl", "tests/cl.py");

    private Sources() {}

    /** A path is relative to the folder, and wins over a profile's name. Throws an InputException. */
    public static Plan read(String source, Path folder, SourceSettings settings) {
        Path path = folder.resolve(source.startsWith(PIGLIT) ? source.substring(PIGLIT.length()) : source);
        if (Files.isRegularFile(path) && source.toLowerCase(Locale.ROOT).endsWith(".csv")) {
            return CtsList.read(path);
        }
        Optional<Path> profile = PiglitInstallation.profileAt(path);
        if (profile.isPresent()) {
            return PiglitProfile.read(profile.get(), settings);
        }
        if (!source.isEmpty() && !source.startsWith(PIGLIT) && CtestFolder.is(path)) {
            return CtestFolder.read(path, settings);
        }
        if (INSTALLED_PROFILE.contains(source)) {
            return PiglitProfile.read(PiglitInstallation.installedProfile(settings.environment()), settings);
        }
        throw new InputException(problem(source, path)
                + ". Name a CTS list (.csv), a CTest build folder, piglit:cl or a suite file (.yaml).");
    }

    private static String problem(String source, Path path) {
        if (source.isEmpty() || !Files.exists(path)) {
            return source.startsWith(PIGLIT)
                    ? "there is no OpenCL profile '%s'".formatted(source)
                    : "there is no file or folder '%s'".formatted(source);
        }
        if (Files.isDirectory(path)) {
            return path + " holds neither CTestTestfile.cmake nor piglit's tests/cl.xml.gz";
        }
        return path + " is no suite" + (Files.isExecutable(path) ? "; for one program, use 'clpulse exec'" : "");
    }
}

package io.clpulse.executor.source;

import io.clpulse.schemas.problem.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the file of piglit's {@code cl} profile. */
final class PiglitInstallation {
    private static final String PROFILE = "tests/cl.xml.gz";

    private PiglitInstallation() {}

    /** For piglit's folder, the profile's file, or {@code tests/cl} with or without {@code .py}, as piglit takes it. */
    static Optional<Path> profileAt(Path path) {
        String name = String.valueOf(path.getFileName());
        return Stream.of(
                        path.resolve(PROFILE),
                        name.endsWith(".xml.gz") || name.endsWith(".xml")
                                ? path
                                : path.resolveSibling(name.replaceFirst("\\.py$", "") + ".xml.gz"))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    /** That of the piglit on PATH, unless PIGLIT_BUILD_DIR names another. */
    static Path installedProfile(Map<String, String> environment) {
        String named = environment.getOrDefault("PIGLIT_BUILD_DIR", "");
        Stream<Path> roots = named.isEmpty()
                ? Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, "piglit"))
                        .filter(Files::isRegularFile)
                        .flatMap(launcher -> rootsNear(launcher).stream())
                : Stream.of(Path.of(named));
        return roots.map(root -> root.resolve(PROFILE))
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "found no piglit with a cl profile %s. Install piglit, or name the folder that holds %s."
                                .formatted(named.isEmpty() ? "on PATH" : "in PIGLIT_BUILD_DIR", PROFILE)));
    }

    /** The launcher lies in the tree itself, or in bin beside lib, lib64 or lib/ARCHITECTURE. */
    private static List<Path> rootsNear(Path launcher) {
        List<Path> roots = new ArrayList<>();
        try {
            Path folder = launcher.toRealPath().resolveSibling(".").normalize();
            roots.addAll(List.of(folder, folder.resolveSibling("lib/piglit"), folder.resolveSibling("lib64/piglit")));
            try (Stream<Path> architectures = Files.list(folder.resolveSibling("lib"))) {
                architectures.sorted().forEach(architecture -> roots.add(architecture.resolve("piglit")));
            }
            return roots;
        } catch (IOException e) {
            return roots;
        }
    }
}

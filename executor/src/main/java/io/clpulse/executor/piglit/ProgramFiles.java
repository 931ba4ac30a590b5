package io.clpulse.executor.piglit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.piglit.ProgramBody.Origin;
import io.clpulse.ingest.piglit.PiglitNames;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds test files in piglit's format and names them as piglit does. */
public final class ProgramFiles {
    private ProgramFiles() {}

    /** The tests in these files and folders, each once. Files that would share a name go by their paths. */
    public static Map<Path, TestCase> find(List<Path> paths) {
        Map<Path, Path> distinct = new LinkedHashMap<>();
        for (Path path : paths) {
            filesIn(path)
                    .forEach(file -> distinct.putIfAbsent(file.toAbsolutePath().normalize(), file));
        }
        Map<String, Long> uses = distinct.values().stream().collect(groupingBy(ProgramFiles::name, counting()));
        Map<Path, TestCase> tests = new LinkedHashMap<>();
        for (Path file : distinct.values()) {
            String name = uses.getOrDefault(name(file), 0L) > 1 ? file.toString() : name(file);
            Origin origin = name(file).startsWith("program@") ? Origin.PIGLIT_TREE : Origin.ELSEWHERE;
            tests.put(file, declare(name, new ProgramBody(file.toString(), origin)));
        }
        return tests;
    }

    /** A test from one of our own resources. */
    public static TestCase builtIn(String resource) {
        return declare(PiglitNames.ofFile(resource).orElseThrow(), new ProgramBody(resource, Origin.BUILT_IN));
    }

    private static String name(Path file) {
        return PiglitNames.ofFile(file.toAbsolutePath().normalize().toString())
                .orElseGet(() -> String.valueOf(file.getFileName()));
    }

    private static TestCase declare(String name, ProgramBody body) {
        Marks marks = body.marks();
        return new TestCase(name, body, marks.mode(), marks.mark(), false, 1);
    }

    private static List<Path> filesIn(Path path) {
        try (Stream<Path> found = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = found.filter(ProgramFiles::isTest).sorted().toList();
            if (files.isEmpty()) {
                throw new InputException(
                        Files.isDirectory(path)
                                ? path + " holds no .cl or .program_test file. Name a folder of piglit program tests."
                                : path + " is no .cl or .program_test file. For a test binary, use 'clpulse exec'.");
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new InputException(
                    "cannot search %s: %s. Check its permissions and links.".formatted(path, Problems.reason(e)), e);
        }
    }

    /** A broken link counts, so that it fails instead of going unnoticed. */
    private static boolean isTest(Path path) {
        String name = String.valueOf(path.getFileName());
        return (name.endsWith(".cl") || name.endsWith(".program_test"))
                && (Files.isRegularFile(path) || !Files.exists(path));
    }
}

package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.Variables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Our native sample programs, each compiled once. */
public final class Samples {
    private static final Path SOURCES = Path.of("src/test/resources/io/clpulse/executor/wrap");
    private static final Map<String, String> BUILT = new ConcurrentHashMap<>();

    private Samples() {}

    public static String googleTest() {
        return compile("gtest_sample", "g++", ".cc", "-lgtest_main", "-lgtest");
    }

    public static String capture() {
        return compile("capture_sample", "gcc", ".c");
    }

    public static String cts() {
        return compile("cts_sample", "gcc", ".c");
    }

    public static String layer() {
        return compile("layer_sample", "gcc", ".c");
    }

    /** A program as an entry of a suite would run it. */
    static Program entry(String name, Path folder, Map<String, String> variables, String... command) {
        return Program.of(new CommandEntry(
                name,
                List.of(command),
                folder,
                new Variables(variables, Set.of()),
                null,
                null,
                Ordering.FREE,
                CommandEntry.Reading.HARNESS,
                null,
                null,
                List.of()));
    }

    /** The sanitizer is "thread" or "address". */
    public static String layer(String sanitizer) {
        return build("layer_sample_" + sanitizer, "gcc", "layer_sample.c", "-fsanitize=" + sanitizer);
    }

    /** A layer for OPENCL_LAYERS that stands in for a bad driver. Its source lists the variables that it obeys. */
    public static String faultyDriver() {
        return compile("faulty_driver", "gcc", ".c", "-shared", "-fPIC");
    }

    public static String evidence() {
        return compile("evidence_sample", "gcc", ".c");
    }

    public static String ending() {
        return compile("ending_sample", "g++", ".cc");
    }

    public static String reload() {
        return compile("reload_sample", "gcc", ".c", "-ldl", "-Wl,--as-needed");
    }

    private static String compile(String name, String compiler, String extension, String... libraries) {
        return build(name, compiler, name + extension, libraries);
    }

    private static String build(String name, String compiler, String source, String... libraries) {
        return BUILT.computeIfAbsent(name, key -> {
            try {
                Path program = Files.createDirectories(Path.of("target", "samples"))
                        .resolve(name)
                        .toAbsolutePath();
                List<String> command = new ArrayList<>(List.of(
                        compiler,
                        "-o",
                        program.toString(),
                        SOURCES.resolve(source).toString()));
                command.addAll(List.of(libraries));
                command.addAll(List.of("-lOpenCL", "-pthread"));
                Process process =
                        new ProcessBuilder(command).redirectErrorStream(true).start();
                String complaints = new String(process.getInputStream().readAllBytes(), UTF_8);
                assertThat(process.onExit().join().exitValue()).as(complaints).isZero();
                return program.toString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}

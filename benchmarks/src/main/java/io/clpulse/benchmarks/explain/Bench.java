package io.clpulse.benchmarks.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The test programs and the bad driver in one folder, and the commands that the benchmark runs on them. */
final class Bench {
    static final Path SOURCES = Path.of("benchmarks/src/main/resources/io/clpulse/benchmarks/explain");

    private static final String LAYER = "executor/src/test/resources/io/clpulse/executor/wrap/faulty_driver.c";
    private static final String LIBRARIES = "-lopencv_core -lopencv_imgproc -lclblast -lOpenCL -lgtest -lgtest_main";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path folder;
    private final List<String> reference;

    Bench(Path folder, Path ctsProgram, List<String> reference) throws IOException, InterruptedException {
        this.folder = folder;
        this.reference = reference;
        Files.createSymbolicLink(folder.resolve("test_basic"), ctsProgram.toAbsolutePath());
        compile(List.of("cc", "-shared", "-fPIC", "-o", layer().toString(), LAYER));
        String source = SOURCES.resolve("libraries.cc").toString();
        List<String> compiler =
                new ArrayList<>(List.of("c++", "-I/usr/include/opencv4", "-o", folder + "/libraries", source));
        compiler.addAll(List.of(LIBRARIES.split(" ", -1)));
        compile(compiler);
    }

    Path layer() {
        return folder.resolve("faulty_driver.so");
    }

    /** The status of a test command by itself. */
    int run(String command, Map<String, String> driver) throws IOException, InterruptedException {
        return status(new ProcessBuilder(words(command)), driver);
    }

    /** The findings for a failing command. Without the pipeline, its run is only recorded. */
    JsonNode explain(String command, Map<String, String> driver, boolean pipeline)
            throws IOException, InterruptedException {
        Path own = Files.createTempDirectory(folder, "explain");
        List<String> line = new ArrayList<>(List.of("./clpulse", "explain", "--format", "json"));
        line.addAll(List.of("--data", own + "/data", "--evidence", own + "/evidence"));
        line.addAll(pipeline ? List.of() : List.of("--out", own + "/run.avro"));
        line.addAll(reference);
        line.add("--");
        line.addAll(words(command));
        Path answer = own.resolve("answer.json");
        int status = status(new ProcessBuilder(line).redirectOutput(answer.toFile()), driver);
        if (status != 1) {
            throw new IllegalStateException(line + " exited with " + status);
        }
        return JSON.readTree(answer.toFile());
    }

    /** Whether a reproducer builds, fails on this driver and passes on the good one. */
    boolean reproduces(Path reproducer, Map<String, String> driver) throws IOException, InterruptedException {
        ProcessBuilder compiler = new ProcessBuilder("cc", "repro.c", "-o", "repro", "-lOpenCL", "-lm");
        return status(compiler.directory(reproducer.toFile()), Map.of()) == 0
                && status(new ProcessBuilder("./repro").directory(reproducer.toFile()), driver) == 1
                && status(new ProcessBuilder("./repro").directory(reproducer.toFile()), Map.of()) == 0;
    }

    private List<String> words(String command) {
        List<String> words = new ArrayList<>(List.of(command.split(" ", -1)));
        words.set(0, folder.resolve(words.get(0)).toString());
        return words;
    }

    private static void compile(List<String> command) throws IOException, InterruptedException {
        if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException("cannot build the benchmark's programs: " + command);
        }
    }

    private static int status(ProcessBuilder builder, Map<String, String> driver)
            throws IOException, InterruptedException {
        builder.environment().putIfAbsent("OPENCV_OPENCL_DEVICE", ":CPU:");
        builder.environment().put("OPENCV_OPENCL_CACHE_ENABLE", "0");
        builder.environment().putAll(driver);
        if (builder.redirectOutput().equals(Redirect.PIPE)) {
            builder.redirectOutput(Redirect.DISCARD);
        }
        return builder.redirectError(Redirect.DISCARD).start().waitFor();
    }
}

package io.clpulse.benchmarks.piglit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;

/** Piglit's execute tests under {@code clpulse run} and under {@code piglit run}. Arguments: [ROUNDS [JOBS [PREFIX]]]. */
public final class Main {
    private static final double TARGET = 0.7;
    private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
    private static final Path TESTS = Path.of("/usr/lib", ARCHITECTURE + "-linux-gnu/piglit/tests/cl/program/execute");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path folder;
    private final String jobs;
    private final String names;

    private Main(Path folder, String jobs, String prefix) {
        this.folder = folder;
        this.jobs = jobs;
        this.names = "^program@execute@" + prefix + "[^@]*$";
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3;
        String jobs = arguments.length > 1
                ? arguments[1]
                : String.valueOf(Runtime.getRuntime().availableProcessors());
        Path folder = Files.createTempDirectory("clpulse-piglit-benchmark");
        boolean met;
        try {
            met = new Main(folder, jobs, arguments.length > 2 ? arguments[2] : "").compare(rounds);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.exit(met ? 0 : 1);
    }

    private boolean compare(int rounds) throws IOException, InterruptedException {
        System.out.println("Warming the kernel cache, which takes minutes if it is cold");
        clpulse();
        List<Double> ratios = new ArrayList<>();
        System.out.println("round  piglit s  clpulse s  ratio  (" + jobs + " jobs each)");
        for (int round = 1; round <= rounds; round++) {
            double theirs = piglit();
            double ours = clpulse();
            requireSameVerdicts();
            ratios.add(ours / theirs);
            System.out.printf(Locale.ROOT, "%5d %9.1f %10.1f %6.2f%n", round, theirs, ours, ours / theirs);
        }
        double median = ratios.stream().sorted().toList().get(rounds / 2);
        System.out.printf(
                Locale.ROOT,
                "Median ratio %.2f. At most %.1f: %s%n",
                median,
                TARGET,
                median <= TARGET ? "met" : "missed");
        return median <= TARGET;
    }

    /** Its results are left uncompressed, which is in its favour. */
    private double piglit() throws IOException, InterruptedException {
        String results = folder.resolve("piglit").toString();
        return seconds("piglit", "run", "cl", "-t", names, "-c", "-j", jobs, "-o", results);
    }

    /** A new data folder each time, so that formatting the broker's log counts too. */
    private double clpulse() throws IOException, InterruptedException {
        Path data = folder.resolve("data");
        FileUtils.deleteDirectory(data.toFile());
        return seconds(
                "./clpulse", "run", "--data", data.toString(), "--jobs", jobs, "--filter", names, TESTS.toString());
    }

    /** Piglit's own list leaves out one of the files, so ours may have more. */
    private void requireSameVerdicts() throws IOException, InterruptedException {
        Map<String, String> theirs = new TreeMap<>();
        JSON.readTree(folder.resolve("piglit/results.json").toFile())
                .get("tests")
                .properties()
                .forEach(test ->
                        theirs.put(test.getKey(), test.getValue().get("result").asText()));
        String query = "select test, status from verdicts where subtest is null";
        seconds("./clpulse", "sql", "--data", folder.resolve("data").toString(), "--format", "json", query);
        Map<String, String> differing = new TreeMap<>(theirs);
        for (JsonNode row : JSON.readTree(folder.resolve("out").toFile())) {
            differing.remove(row.get("test").asText(), row.get("status").asText());
        }
        if (theirs.isEmpty() || !differing.isEmpty()) {
            throw new IllegalStateException("of piglit's " + theirs.size() + " verdicts, these differ: " + differing);
        }
    }

    private double seconds(String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().put("PIGLIT_COMPRESSION", "none");
        long startNs = System.nanoTime();
        int status = builder.start().waitFor();
        if (status > 1) {
            throw new IllegalStateException(
                    command[0] + " exited with " + status + ": " + Files.readString(folder.resolve("err")));
        }
        return (System.nanoTime() - startNs) / 1e9;
    }
}

package io.clpulse.benchmarks.explain;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Puts faults into real kernels, and asks {@code explain} for each. Arguments: TEST_BASIC [REFERENCE_OPTION...]. */
public final class Main {
    private static final double LEAST_PINNED = 0.9;
    private static final int HOST_FAILURES = 10;

    private enum Answer {
        PINNED,
        NOT_REPRODUCED,
        MISSED,
        WRONG_KERNEL
    }

    private final Bench bench;

    private Main(Bench bench) {
        this.bench = bench;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length == 0) {
            System.err.println("Usage: scripts/benchmark explain PATH/TO/test_basic [REFERENCE_OPTION...]");
            System.exit(2);
        }
        List<String> reference = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : List.of("--reference-env", "OPENCL_LAYERS=");
        Path folder = Files.createTempDirectory("clpulse-explain-benchmark");
        List<Boolean> met;
        try {
            Main benchmark = new Main(new Bench(folder, Path.of(arguments[0]), reference));
            List<Fault> faults = Fault.readAll(Bench.SOURCES.resolve("faults.tsv"));
            met = List.of(benchmark.isQuick(faults), benchmark.clearsInnocentKernels(), benchmark.pins(faults));
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
        System.exit(met.contains(false) ? 1 : 0);
    }

    private boolean pins(List<Fault> faults) throws IOException, InterruptedException {
        Map<Answer, Integer> counts = new EnumMap<>(Answer.class);
        for (Fault fault : faults) {
            Map<String, String> driver = fault.driver(bench.layer());
            JsonNode findings = bench.explain(fault.command(), driver, false);
            Answer answer = judge(fault, findings);
            counts.merge(answer, 1, Integer::sum);
            System.out.printf("%-14s %s in %s%n", answer, fault.kernel(), fault.command());
            if (answer != Answer.PINNED) {
                System.out.println("  " + findings);
            }
        }
        System.out.println("Of " + faults.size() + " faults: " + counts);
        return counts.getOrDefault(Answer.PINNED, 0) >= LEAST_PINNED * faults.size()
                && !counts.containsKey(Answer.WRONG_KERNEL);
    }

    private Answer judge(Fault fault, JsonNode findings) throws IOException, InterruptedException {
        JsonNode finding = findings.path(0);
        if (!finding.hasNonNull("kernel")) {
            return Answer.MISSED;
        }
        if (findings.size() > 1 || !finding.get("kernel").asText().equals(fault.kernel())) {
            return Answer.WRONG_KERNEL;
        }
        return finding.hasNonNull("reproducer")
                        && bench.reproduces(Path.of(finding.get("reproducer").asText()), fault.driver(bench.layer()))
                ? Answer.PINNED
                : Answer.NOT_REPRODUCED;
    }

    private boolean clearsInnocentKernels() throws IOException, InterruptedException {
        int cleared = 0;
        for (JsonNode finding : bench.explain("libraries --gtest_filter=Host.*", Map.of(), false)) {
            if (finding.get("finding").asText().equals("none")) {
                cleared++;
            } else {
                System.out.println("  " + finding);
            }
        }
        System.out.println(cleared + " of " + HOST_FAILURES + " failures caused on the host give none");
        return cleared == HOST_FAILURES;
    }

    /** The guilty launch is the last, so every other has to be cleared first. */
    private boolean isQuick(List<Fault> faults) throws IOException, InterruptedException {
        Fault transpose = faults.stream()
                .filter(fault -> fault.kernel().equals("transpose"))
                .findFirst()
                .orElseThrow();
        String command = "libraries --gtest_filter=Long.*";
        Map<String, String> driver = transpose.driver(bench.layer());
        bench.explain(command, driver, false);
        long startNs = System.nanoTime();
        bench.run(command, driver);
        double alone = (System.nanoTime() - startNs) / 1e9;
        JsonNode findings = bench.explain(command, driver, true);
        double explained = (System.nanoTime() - startNs) / 1e9 - alone;
        double allowed = 10 * alone + 10;
        Answer answer = judge(transpose, findings);
        System.out.printf(
                Locale.ROOT,
                "1,000 launches: %.1f s alone, %.1f s to explain, %.1f s allowed: %s%n",
                alone,
                explained,
                allowed,
                answer);
        return explained <= allowed && answer == Answer.PINNED;
    }
}

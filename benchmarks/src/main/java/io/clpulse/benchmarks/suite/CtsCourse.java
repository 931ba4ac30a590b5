package io.clpulse.benchmarks.suite;

import io.clpulse.benchmarks.race.Course;
import io.clpulse.benchmarks.race.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A list of {@code label,command} rows in a CTS build's {@code test_conformance}, beside its runner. */
final class CtsCourse implements Course {
    private static final double TARGET = 0.7;
    private static final int ANY_STATUS = 255;

    private final Path list;
    private final Map<String, String> reported = new TreeMap<>();

    CtsCourse(Path list) {
        this.list = list;
    }

    @Override
    public String peer() {
        return "run_conformance.py";
    }

    @Override
    public double runPeer(Track track) throws IOException, InterruptedException {
        ProcessBuilder runner = new ProcessBuilder("python3", peer(), list.toString(), "log=" + track.folder());
        return track.seconds(runner.directory(list.resolveSibling("").toFile()), 0);
    }

    @Override
    public List<String> arguments() {
        return List.of("suite", "--jobs", Main.JOBS, list.toString());
    }

    /** The runner gives no verdict for a test, so each row runs once more and writes its own JSON report. */
    @Override
    public Map<String, String> verdicts(Track track) throws IOException, InterruptedException {
        if (reported.isEmpty()) {
            for (String row : Files.readAllLines(list)) {
                String[] fields = row.split(",", -1);
                if (fields.length == 2 && !row.startsWith("#")) {
                    report(fields[0].strip(), fields[1].strip(), track);
                }
            }
        }
        return reported;
    }

    private void report(String label, String command, Track track) throws IOException, InterruptedException {
        Path report = track.folder().resolve("report.json");
        Files.deleteIfExists(report);
        String[] words = command.split("\\s+", -1);
        Path program = list.resolveSibling(words[0]);
        words[0] = program.toString();
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(program.resolveSibling("").toFile());
        builder.environment().put("CL_CONFORMANCE_RESULTS_FILENAME", report.toString());
        track.seconds(builder, ANY_STATUS);
        track.json("report.json")
                .get("results")
                .properties()
                .forEach(test -> reported.put(
                        label + "@" + test.getKey(), test.getValue().asText()));
    }

    @Override
    public double target() {
        return TARGET;
    }
}

package io.clpulse.benchmarks.race;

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

/** Times clpulse and a suite's own runner in turn, in a folder of its own, and holds their verdicts together. */
public final class Track implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path folder = Files.createTempDirectory("clpulse-race");
    private final Path data = folder.resolve("data");

    public Track() throws IOException {}

    public Path folder() {
        return folder;
    }

    /** Whether the median round met the course's target. */
    public boolean race(Course course, int rounds) throws IOException, InterruptedException {
        System.out.println("Warming the kernel cache, which takes minutes if it is cold");
        clpulse(course);
        List<Double> figures = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            double theirs = course.runPeer(this);
            double ours = clpulse(course);
            figures.add(course.figure(ours, theirs));
            System.out.printf(
                    Locale.ROOT,
                    "Round %d: %s %.1f s, clpulse %.1f s, %s %.2f%n",
                    round,
                    course.peer(),
                    theirs,
                    ours,
                    course.figureName(),
                    figures.get(round - 1));
            requireVerdicts(course.verdicts(this));
        }
        double median = figures.stream().sorted().toList().get(rounds / 2);
        boolean met = median <= course.target();
        System.out.printf(
                Locale.ROOT,
                "Median %s %.2f. At most %.1f: %s%n",
                course.figureName(),
                median,
                course.target(),
                met ? "met" : "missed");
        return met;
    }

    /** Runs a command that may find failing tests, and exits with at most this status if so. */
    public double seconds(ProcessBuilder command, int worstStatus) throws IOException, InterruptedException {
        command.redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        long startNs = System.nanoTime();
        int status = command.start().waitFor();
        if (status > worstStatus) {
            throw new IllegalStateException(
                    command.command() + " exited with " + status + ": " + Files.readString(folder.resolve("err")));
        }
        return (System.nanoTime() - startNs) / 1e9;
    }

    public JsonNode json(String file) throws IOException {
        return JSON.readTree(folder.resolve(file).toFile());
    }

    /** A new data folder each time, so that formatting the broker's log counts too, and no durations are known. */
    private double clpulse(Course course) throws IOException, InterruptedException {
        FileUtils.deleteDirectory(data.toFile());
        List<String> command = new ArrayList<>(course.arguments());
        command.addAll(1, List.of("--data", data.toString()));
        command.add(0, "./clpulse");
        return seconds(new ProcessBuilder(command), 1);
    }

    private void requireVerdicts(Map<String, String> theirs) throws IOException, InterruptedException {
        Map<String, String> ours = new TreeMap<>();
        for (JsonNode row : sql("SELECT test, status FROM verdicts WHERE subtest IS NULL")) {
            ours.put(row.get("test").asText(), row.get("status").asText());
        }
        Map<String, String> differing = new TreeMap<>();
        theirs.forEach((test, status) -> {
            if (!status.equals(ours.get(test))) {
                differing.put(test, status + " against our " + ours.get(test));
            }
        });
        if (theirs.isEmpty() || !differing.isEmpty()) {
            throw new IllegalStateException("of the peer's " + theirs.size() + " verdicts, these differ: " + differing);
        }
        JsonNode launches = sql("SELECT count(*) AS total, count(test) AS placed FROM launches")
                .get(0);
        System.out.printf(
                "  All %d verdicts agree, and clpulse has %d more. Of %s launches, %s are under a test.%n",
                theirs.size(), ours.size() - theirs.size(), launches.get("total"), launches.get("placed"));
    }

    private JsonNode sql(String query) throws IOException, InterruptedException {
        seconds(new ProcessBuilder("./clpulse", "sql", "--data", data.toString(), "--format", "json", query), 0);
        return json("out");
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(folder.toFile());
    }
}

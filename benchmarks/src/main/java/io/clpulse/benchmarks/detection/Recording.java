package io.clpulse.benchmarks.detection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The times of unchanged kernels.
 *
 * @param runs for each run, each series' median in nanoseconds
 */
record Recording(String name, List<String> series, List<double[]> runs) {
    /** Reads a line of names and then a line for each run. */
    static Recording read(Path csv) throws IOException {
        List<String> lines = Files.readAllLines(csv);
        return new Recording(
                csv.getFileName().toString(),
                List.of(lines.get(0).split(",")),
                lines.stream()
                        .skip(1)
                        .map(line -> Arrays.stream(line.split(","))
                                .mapToDouble(Double::parseDouble)
                                .toArray())
                        .toList());
    }

    Recording backwards() {
        List<double[]> reversed = new ArrayList<>(runs);
        Collections.reverse(reversed);
        return new Recording(name, series, reversed);
    }

    /** Begins at another run, and goes on with the first after the last. */
    Recording rotated(int distance) {
        List<double[]> turned = new ArrayList<>(runs);
        Collections.rotate(turned, distance);
        return new Recording(name, series, turned);
    }

    /** The standard deviation of a series' logarithm, from the median jump between its runs. */
    double noise(int column) {
        double[] jumps = IntStream.range(1, runs.size())
                .mapToDouble(run -> Math.abs(Math.log(runs.get(run)[column] / runs.get(run - 1)[column])))
                .sorted()
                .toArray();
        return 1.4826 * jumps[jumps.length / 2] / Math.sqrt(2);
    }
}

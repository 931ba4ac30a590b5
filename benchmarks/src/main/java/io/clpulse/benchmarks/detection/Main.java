package io.clpulse.benchmarks.detection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Scores the slow-down alerts on recorded noise: {@code detection [FOLDER [SEEDS]]}. */
public final class Main {
    private static final double SMALLEST_STEP = 0.05;
    private static final List<Integer> STEPS_IN_NOISES = List.of(2, 4, 8);

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments.length > 0 ? arguments[0] : "benchmarks/recordings");
        int seeds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 12;
        List<Path> files;
        try (Stream<Path> all = Files.list(folder)) {
            files = all.filter(file -> file.toString().endsWith(".csv"))
                    .sorted()
                    .toList();
        }
        for (Path file : files) {
            Recording recording = Recording.read(file);
            for (int noises : STEPS_IN_NOISES) {
                Score score = new Score(noises, SMALLEST_STEP);
                Random random = new Random(1);
                for (int seed = 0; seed < seeds; seed++) {
                    score.play(recording, random);
                    score.play(recording.backwards(), random);
                }
                System.out.printf("%-14s steps of %d sigma: %s%n", recording.name(), noises, score);
            }
        }
    }
}

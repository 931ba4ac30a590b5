package io.clpulse.benchmarks.detection;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Scores the slow-down alerts and the gate on recorded noise: {@code detection [FOLDER [ROUNDS [SEED]]]}. */
public final class Main {
    private static final double SMALLEST_STEP = 0.05;
    private static final List<Integer> STEPS_IN_NOISES = List.of(2, 4, 8);
    private static final int LONGEST_WAIT = 10;

    private Main() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments.length > 0 ? arguments[0] : "benchmarks/recordings");
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 16;
        long seed = arguments.length > 2 ? Long.parseLong(arguments[2]) : 2;
        List<Path> files;
        try (Stream<Path> all = Files.list(folder)) {
            files = all.filter(file -> file.toString().endsWith(".csv"))
                    .sorted()
                    .toList();
        }
        for (Path file : files) {
            Recording recording = Recording.read(file);
            scoreAlerts(recording, rounds, seed);
            scoreGate(recording, rounds, seed, true);
            scoreGate(recording, rounds, seed, false);
        }
    }

    private static void scoreAlerts(Recording recording, int rounds, long seed) {
        for (int noises : STEPS_IN_NOISES) {
            Score score = new Score(noises, SMALLEST_STEP);
            Random random = new Random(seed);
            for (int round = 0; round < rounds; round++) {
                score.play(recording, random);
                score.play(recording.backwards(), random);
            }
            System.out.printf("%-14s steps of %d sigma: %s%n", recording.name(), noises, score);
        }
    }

    private static void scoreGate(Recording recording, int rounds, long seed, boolean reruns) {
        Random random = new Random(seed);
        GateScore recorded = new GateScore(reruns, 0);
        recorded.play(recording, random);
        recorded.play(recording.backwards(), random);
        GateScore varied = new GateScore(reruns, LONGEST_WAIT);
        for (int round = 0; round < rounds; round++) {
            Recording turned = recording.rotated(random.nextInt(recording.runs().size()));
            varied.play(round % 2 == 0 ? turned : turned.backwards(), random);
        }
        String how = reruns ? "reruns" : "uploads";
        System.out.printf("%-14s %s, as recorded: %s%n", recording.name(), how, recorded);
        System.out.printf("%-14s %s, varied: %s%n", recording.name(), how, varied);
    }
}

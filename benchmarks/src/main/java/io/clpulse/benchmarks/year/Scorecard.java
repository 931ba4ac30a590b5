package io.clpulse.benchmarks.year;

import java.util.List;
import java.util.Locale;

/** Prints each figure beside its target, and counts the misses. */
final class Scorecard {
    /** The time of something that failed or never ended. */
    static final double NEVER = Double.POSITIVE_INFINITY;

    private int misses;

    void heading(String text) {
        System.out.printf("%n%s%n", text);
    }

    void note(String what, String figure) {
        System.out.printf("  %-72s %s%n", what, figure);
    }

    void note(String what, double seconds) {
        note(what, String.format(Locale.ROOT, "%8.2f s", seconds));
    }

    void atMost(String what, double figure, double target, String unit) {
        String text = String.format(Locale.ROOT, "%8.2f %-2s  at most %.1f", figure, unit, target);
        require(what, figure <= target, text);
    }

    void require(String what, boolean met, String figure) {
        misses += met ? 0 : 1;
        note(what, figure + (met ? ": met" : ": MISSED"));
    }

    int misses() {
        return misses;
    }

    /** By the nearest rank. */
    static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get((values.size() * percent + 99) / 100 - 1);
    }

    static double secondsSince(long startNs) {
        return (System.nanoTime() - startNs) / 1e9;
    }
}

package io.clpulse.cli.execute;

import io.clpulse.schemas.problem.InputException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} and {@code suite} that say how often tests run, and how many at once. */
final class PaceOptions {
    private static final int MOST_JOBS = 256;

    @Option(names = "--jobs", paramLabel = "N", description = "Tests at a time on each device. Default: 1.")
    int jobs = 1;

    @Option(names = "--repeat", paramLabel = "N", description = "Run the tests N times, with a verdict each time.")
    int repeat = 1;

    @Mixin
    RerunOptions rerunning = new RerunOptions();

    int jobs() {
        if (jobs > MOST_JOBS) {
            throw new InputException("--jobs takes at most " + MOST_JOBS + ", not " + jobs + ".");
        }
        return positive("--jobs", jobs);
    }

    int repeat() {
        return positive("--repeat", repeat);
    }

    static int positive(String option, int value) {
        if (value < 1) {
            throw new InputException(option + " takes a number from 1, not " + value + ".");
        }
        return value;
    }
}

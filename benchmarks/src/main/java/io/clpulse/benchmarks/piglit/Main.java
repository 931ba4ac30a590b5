package io.clpulse.benchmarks.piglit;

import io.clpulse.benchmarks.race.PiglitCourse;
import io.clpulse.benchmarks.race.Track;
import java.io.IOException;
import java.util.List;

/** Piglit's execute tests under {@code clpulse run} and under {@code piglit run}. Arguments: [ROUNDS [JOBS [PREFIX]]]. */
public final class Main {
    private static final double TARGET = 0.7;
    private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
    private static final String TESTS = "/usr/lib/" + ARCHITECTURE + "-linux-gnu/piglit/tests/cl/program/execute";

    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 3;
        String jobs = arguments.length > 1
                ? arguments[1]
                : String.valueOf(Runtime.getRuntime().availableProcessors());
        String names = "^program@execute@" + (arguments.length > 2 ? arguments[2] : "") + "[^@]*$";
        PiglitCourse course = new PiglitCourse(
                List.of("-t", names, "-c", "-j", jobs),
                List.of("run", "--jobs", jobs, "--filter", names, TESTS),
                TARGET);
        boolean met;
        try (Track track = new Track()) {
            met = track.race(course, rounds);
        }
        System.exit(met ? 0 : 1);
    }
}

package io.clpulse.benchmarks.suite;

import io.clpulse.benchmarks.race.Course;
import io.clpulse.benchmarks.race.PiglitCourse;
import io.clpulse.benchmarks.race.Track;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Whole suites under {@code clpulse suite} and their own runners. Arguments: piglit|ctest|LIST.csv [ROUNDS]. */
public final class Main {
    static final String JOBS = "2";

    private static final double PIGLIT_TARGET = 0.6;

    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length == 0) {
            System.err.println("Usage: scripts/benchmark suite piglit|ctest|LIST.csv [ROUNDS]");
            System.exit(2);
        }
        boolean met;
        try (Track track = new Track()) {
            met = track.race(course(arguments[0], track), arguments.length > 1 ? Integer.parseInt(arguments[1]) : 3);
        }
        System.exit(met ? 0 : 1);
    }

    private static Course course(String name, Track track) throws IOException, InterruptedException {
        return switch (name) {
            case "piglit" ->
                new PiglitCourse(List.of("-c", "-j", JOBS), List.of("suite", "--jobs", JOBS, "cl"), PIGLIT_TARGET);
            case "ctest" -> TinyTests.configure(track);
            default -> new CtsCourse(Path.of(name).toAbsolutePath());
        };
    }
}

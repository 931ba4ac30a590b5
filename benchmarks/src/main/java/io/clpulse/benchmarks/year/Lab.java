package io.clpulse.benchmarks.year;

import io.clpulse.schemas.Lane;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** A lab that runs ten suites on ten devices for each build. Every tenth build is a proposed change. */
final class Lab {
    static final int LANES = 100;
    static final int BUILDS_A_YEAR = 1000;
    static final int FEWEST_TESTS = 50;

    private static final List<String> SUITES = List.of(
            "imgproc", "blas", "conversions", "atomics", "bruteforce", "images", "subgroups", "dnn", "fft", "svm");
    private static final List<String> DEVICES = List.of(
            "Arc A770",
            "UHD 630",
            "Radeon RX 7600",
            "Radeon Pro W6800",
            "GeForce RTX 4070",
            "Tesla T4",
            "Mali-G610",
            "Adreno 740",
            "PowerVR BXE",
            "pthread-znver3");
    private static final List<String> OPERATIONS =
            List.of("Add", "Blur", "Convert", "Reduce", "Resize", "Scan", "Sort", "Transpose");
    private static final int TESTS_IN_A_FIXTURE = 25;
    private static final int DAYS_A_YEAR = 365;
    private static final Instant END = Instant.parse("2026-01-01T00:00:00Z");

    private final int builds;
    private final int tests;
    private final List<List<String>> testNames;
    private final List<String> kernelNames;

    Lab(int builds, int tests) {
        if (builds < 1 || tests < FEWEST_TESTS || tests % LabRun.LAUNCHES_IN_A_SERIES != 0) {
            throw new IllegalArgumentException("a lab needs a build, and at least %d tests in multiples of %d"
                    .formatted(FEWEST_TESTS, LabRun.LAUNCHES_IN_A_SERIES));
        }
        this.builds = builds;
        this.tests = tests;
        testNames = SUITES.stream()
                .map(suite -> IntStream.range(0, tests)
                        .mapToObj(test -> "OCL_%s/%s%d.Accuracy/%d"
                                .formatted(
                                        suite, operation(test), test / TESTS_IN_A_FIXTURE, test % TESTS_IN_A_FIXTURE))
                        .toList())
                .toList();
        kernelNames = IntStream.range(0, tests)
                .mapToObj(test -> "run" + operation(test) + test / TESTS_IN_A_FIXTURE)
                .toList();
    }

    int builds() {
        return builds;
    }

    int tests() {
        return tests;
    }

    static Lane lane(int lane) {
        return new Lane(SUITES.get(suiteOf(lane)), DEVICES.get(deviceOf(lane)));
    }

    static int suiteOf(int lane) {
        return lane / DEVICES.size();
    }

    static int deviceOf(int lane) {
        return lane % DEVICES.size();
    }

    String testName(int lane, int test) {
        return testNames.get(suiteOf(lane)).get(test);
    }

    String kernelName(int test) {
        return kernelNames.get(test);
    }

    static boolean isChange(int build) {
        return build % 10 == 6;
    }

    int days() {
        return dayOf(builds - 1) + 1;
    }

    List<Integer> buildsOn(int day) {
        return IntStream.range(firstBuildOn(day), Math.min(builds, firstBuildOn(day + 1)))
                .boxed()
                .toList();
    }

    /** The devices work side by side, and each takes the suites in turn. No run crosses midnight. */
    Instant startOf(int build, int lane) {
        int day = dayOf(build);
        return END.minus(Duration.ofDays(days() - day))
                .plusSeconds(3600 * (1 + 7L * (build - firstBuildOn(day))))
                .plusSeconds(1200L * suiteOf(lane) + deviceOf(lane));
    }

    private static int dayOf(int build) {
        return build * DAYS_A_YEAR / BUILDS_A_YEAR;
    }

    private static int firstBuildOn(int day) {
        return (day * BUILDS_A_YEAR + DAYS_A_YEAR - 1) / DAYS_A_YEAR;
    }

    private static String operation(int test) {
        return OPERATIONS.get(test / TESTS_IN_A_FIXTURE % OPERATIONS.size());
    }
}

package io.clpulse.benchmarks.archive;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A lab's night, the same each time: devices run one suite side by side. A test starts, cycles through its kernels with
 * a transfer now and then, and gives a verdict. Stamps have noise down to the nanosecond.
 */
public final class Workload {
    /** With its start and its verdict, a test is this many events. */
    private static final int TEST_EVENTS = 500;

    private static final int DEVICES = 24;
    private static final int KERNELS = 200;
    private static final int LAUNCHES_PER_TRANSFER = 25;
    private static final List<String> SIZES = List.of("4096", "65536", "1048576", "512x512", "1920x1080", "64x64x64");

    private final int tests;

    /** About this many events. */
    public Workload(long events) {
        tests = (int) Math.max(1, events / DEVICES / TEST_EVENTS);
    }

    public long events() {
        return DEVICES * (lastSeq() + 1);
    }

    long launches() {
        return (long) DEVICES * tests * (TEST_EVENTS - 2);
    }

    long lastSeq() {
        return (long) tests * TEST_EVENTS + 1;
    }

    static List<String> runIds() {
        SplittableRandom random = new SplittableRandom(0);
        return IntStream.range(0, DEVICES)
                .mapToObj(device -> new UUID(random.nextLong(), random.nextLong()).toString())
                .toList();
    }

    /** The runs take turns, a test at a time. */
    public void generate(Consumer<Event> sink) {
        List<Run> runs = new ArrayList<>();
        runIds().forEach(id -> runs.add(new Run(id, runs.size(), sink)));
        runs.forEach(Run::start);
        for (int test = 0; test < tests; test++) {
            for (Run run : runs) {
                run.test(test);
            }
        }
        runs.forEach(run -> run.emit(new RunFinished(Ending.COMPLETED)));
    }

    private record Kernel(String name, String globalSize, double medianNs) {
        static Kernel number(int number) {
            SplittableRandom random = new SplittableRandom(number);
            // From 5 microseconds to a millisecond, evenly on a log scale.
            return new Kernel(
                    "image_filter_" + number,
                    SIZES.get(random.nextInt(SIZES.size())),
                    5e3 * Math.pow(200, random.nextDouble()));
        }
    }

    private static final class Run {
        private final Instant startedAt = Instant.now();
        private final String id;
        private final int device;
        private final Consumer<Event> sink;
        private final SplittableRandom random;
        private final long clockOriginNs;
        private long seq;
        private long clockNs;

        Run(String id, int device, Consumer<Event> sink) {
            this.id = id;
            this.device = device;
            this.sink = sink;
            this.random = new SplittableRandom(device);
            this.clockOriginNs = random.nextLong(1L << 60);
            this.clockNs = clockOriginNs;
        }

        void start() {
            RunInfo info = new RunInfo();
            info.setSuite("imgproc");
            info.setDevice("device " + device);
            info.setStartedAt(startedAt);
            emit(new RunStarted(info));
        }

        void test(int number) {
            String test = "OCL_ImageProc/Filter_%d.Mat/%d".formatted(number / 16, number % 16);
            List<Kernel> kernels = IntStream.rangeClosed(0, number % 3)
                    .mapToObj(step -> Kernel.number((7 * number + step) % KERNELS))
                    .toList();
            long beganNs = clockNs;
            emit(new TestStarted(test, null, 1));
            for (int index = 1; index <= TEST_EVENTS - 2; index++) {
                emit(
                        index % LAUNCHES_PER_TRANSFER == 0
                                ? transfer(test)
                                : kernel(test, kernels.get(index % kernels.size())));
            }
            Verdict verdict = Payloads.verdict(test, null, 1, number % 100 == 99 ? Status.FAIL : Status.PASS);
            verdict.setDurationNs(clockNs - beganNs);
            emit(verdict);
        }

        void emit(Object payload) {
            sink.accept(new Event(id, seq++, startedAt.plusNanos(clockNs - clockOriginNs), payload));
        }

        private Launch kernel(String test, Kernel kernel) {
            Launch launch = stamped(test, Payloads.KERNEL_COMMAND, kernel.medianNs);
            launch.setKernel(kernel.name);
            launch.setGlobalSize(kernel.globalSize);
            launch.setLocalSize(kernel.globalSize.contains("x") ? null : "256");
            return launch;
        }

        private Launch transfer(String test) {
            Launch launch = stamped(test, "read_buffer", 90_000);
            launch.setSizeBytes(1L << 20);
            return launch;
        }

        private Launch stamped(String test, String command, double medianNs) {
            Launch launch = Payloads.launch(test, null, 1, command);
            launch.setQueuedNs(advance(8_000, 0.5));
            launch.setSubmitNs(advance(2_000, 0.4));
            launch.setStartNs(advance(6_000, 0.4));
            launch.setEndNs(advance(medianNs, 0.05));
            return launch;
        }

        private long advance(double medianNs, double spread) {
            clockNs += Math.round(medianNs * Math.exp(spread * random.nextGaussian()));
            return clockNs;
        }
    }
}

package io.clpulse.benchmarks.year;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.zip.GZIPOutputStream;

/**
 * What one lane did for one build. Every value follows from those two numbers alone. Each tenth test launches a kernel
 * ten times before its verdict, so a run has as many launches as verdicts.
 */
final class LabRun {
    static final int LAUNCHES_IN_A_SERIES = 10;
    static final int OFTEN_FLAKY = 1;
    static final String GLOBAL_SIZE = "1920x1080";
    static final String LOCAL_SIZE = "16x8";
    static final long RESOLUTION_NS = 1_000_000;

    private static final long EVENT_MS = 50;
    private static final int SELDOM_FLAKY = 2;
    private static final int FIRST_BREAKING = 3;
    private static final int LAST_BREAKING = 5;
    private static final int BROKEN_BY_CHANGES = 6;
    private static final int NEEDS_DOUBLES = 7;
    private static final int LAST_SLOWING = 10;
    private static final int BUILDS_BETWEEN_BREAKS = 60;
    private static final int BUILDS_BETWEEN_SLOWDOWNS = 120;
    private static final String EXTENSIONS = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics"
            + " cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics cl_khr_3d_image_writes"
            + " cl_khr_local_int32_extended_atomics cl_khr_fp16 cl_khr_icd cl_khr_il_program cl_khr_subgroups";

    private final Lab lab;
    private final int build;
    private final int lane;
    private final Instant start;
    private final String id;

    /** What a random number is for, so that no two uses share one. */
    private enum Draw {
        ID,
        REVISION,
        FLAKE,
        BREAK,
        CHANGE,
        SLOWDOWN,
        LEVEL,
        NOISE,
        STAMPS
    }

    LabRun(Lab lab, int build, int lane) {
        this.lab = lab;
        this.build = build;
        this.lane = lane;
        start = lab.startOf(build, lane);
        SplittableRandom bits = random(Draw.ID, build, lane, 0);
        // Version 7, as the publisher makes them: the time, the version, and random bits around the variant.
        id = new UUID(start.toEpochMilli() << 16 | 0x7000 | bits.nextInt(0x1000), bits.nextLong() >>> 2 | 1L << 63)
                .toString();
    }

    String id() {
        return id;
    }

    int lane() {
        return lane;
    }

    int tests() {
        return lab.tests();
    }

    static boolean isTimed(int test) {
        return test % LAUNCHES_IN_A_SERIES == 0;
    }

    /** The tests to which anything ever happens, and a few steady series beside them. All others always pass. */
    static boolean isEventful(int test) {
        return test <= NEEDS_DOUBLES || (isTimed(test) && test < Lab.FEWEST_TESTS);
    }

    static long seqOfVerdict(int test) {
        return 1 + test + (test / LAUNCHES_IN_A_SERIES + 1L) * LAUNCHES_IN_A_SERIES;
    }

    long lastSeq() {
        return seqOfVerdict(tests() - 1) + 2;
    }

    Instant timeOf(long seq) {
        return Instant.ofEpochMilli(millisOf(seq));
    }

    long millisOf(long seq) {
        return start.toEpochMilli() + seq * EVENT_MS;
    }

    String kernelOf(int test) {
        return lab.kernelName(test);
    }

    /** The run's start, the events of the chosen tests, its log and its end. */
    List<Event> events(IntPredicate chosen) {
        List<Event> events = new ArrayList<>();
        events.add(event(0, new RunStarted(info())));
        for (int test = 0; test < tests(); test++) {
            if (chosen.test(test)) {
                List<Launch> launches = launches(test);
                long seq = seqOfVerdict(test) - launches.size();
                for (Launch launch : launches) {
                    events.add(event(seq++, launch));
                }
                events.add(event(seq, verdict(test)));
            }
        }
        events.add(event(lastSeq() - 1, log()));
        events.add(event(lastSeq(), new RunFinished(Ending.COMPLETED)));
        return events;
    }

    RunInfo info() {
        Lane name = Lab.lane(lane);
        RunInfo info = new RunInfo();
        info.setSource("./bin/test_" + name.suite());
        info.setHarness("gtest");
        info.setJob("build-" + (build + 1));
        info.setSuite(name.suite());
        info.setDevice(name.device());
        info.setHost("bench" + Lab.deviceOf(lane));
        info.setPlatform("OpenCL 3.0");
        info.setDriverVersion("25." + build / 250);
        info.setRevision(Long.toHexString(random(Draw.REVISION, build, 0, 0).nextLong(1L << 44, 1L << 48)));
        info.setStartedAt(start);
        info.setPlannedTests((long) tests());
        info.setArguments("");
        if (Lab.isChange(build)) {
            info.setBranch("change-" + (build + 1));
            info.setBase("position:" + build);
        } else {
            info.setBranch("main");
            info.setPosition(build + 1L);
        }
        Map<String, String> properties = new TreeMap<>();
        properties.put(RunInfos.TRACE, RunInfos.TRACE_ON);
        properties.put(RunInfos.VARIABLE_COUNT, "0");
        properties.put("extensions", EXTENSIONS);
        properties.put("compute_units", Integer.toString(8 + 4 * Lab.deviceOf(lane)));
        properties.put("max_work_group_size", "1024");
        properties.put("global_memory_bytes", "8589934592");
        properties.put("timer_resolution_ns", "1");
        info.setProperties(properties);
        return info;
    }

    Verdict verdict(int test) {
        Verdict verdict = Payloads.verdict(lab.testName(lane, test), null, 1, Status.PASS);
        verdict.setDurationNs(Math.round(level(test, 1, 80) * noise(test)) * RESOLUTION_NS);
        verdict.setDurationResolutionNs(RESOLUTION_NS);
        if (test == NEEDS_DOUBLES && Lab.deviceOf(lane) % 3 == 0) {
            verdict.setStatus(Status.SKIP);
            verdict.setMessage("the device has no cl_khr_fp64");
        } else if (fails(test)) {
            verdict.setStatus(Status.FAIL);
            verdict.setMessage("Expected: (checkNorm(dst, udst)) <= (eps), actual: %d.5 vs 0.25"
                    .formatted(random(Draw.NOISE, build, lane, test).nextInt(200)));
            int line = test >= FIRST_BREAKING && test <= LAST_BREAKING ? FIRST_BREAKING : test;
            verdict.setLocation("test_%s.cpp:%d".formatted(Lab.lane(lane).suite(), 100 + 40 * line));
        }
        return verdict;
    }

    List<Launch> launches(int test) {
        if (!isTimed(test)) {
            return List.of();
        }
        double typicalNs = level(test, 20_000, 2_000_000) * noise(test) * (isSlow(test) ? 1.6 : 1);
        SplittableRandom jitter = random(Draw.STAMPS, build, lane, test);
        long clockNs = 1_000_000 * millisOf(seqOfVerdict(test) - LAUNCHES_IN_A_SERIES);
        List<Launch> launches = new ArrayList<>(LAUNCHES_IN_A_SERIES);
        for (int index = 0; index < LAUNCHES_IN_A_SERIES; index++) {
            Launch launch = Payloads.launch(lab.testName(lane, test), null, 1, Payloads.KERNEL_COMMAND);
            launch.setKernel(kernelOf(test));
            launch.setGlobalSize(GLOBAL_SIZE);
            launch.setLocalSize(LOCAL_SIZE);
            clockNs += jitter.nextLong(20_000, 60_000);
            launch.setQueuedNs(clockNs);
            clockNs += jitter.nextLong(1_000, 3_000);
            launch.setSubmitNs(clockNs);
            clockNs += jitter.nextLong(5_000, 15_000);
            launch.setStartNs(clockNs);
            clockNs += Math.round(typicalNs * jitter.nextDouble(0.98, 1.02));
            launch.setEndNs(clockNs);
            launches.add(launch);
        }
        return launches;
    }

    private boolean fails(int test) {
        return switch (test) {
            case OFTEN_FLAKY -> lane % 4 == 0 && chance(test, 0.08);
            case SELDOM_FLAKY -> chance(test, 0.02);
            case BROKEN_BY_CHANGES ->
                Lab.isChange(build)
                        && random(Draw.CHANGE, build, Lab.suiteOf(lane), 0).nextInt(4) == 0;
            default -> test >= FIRST_BREAKING && test <= LAST_BREAKING && isBroken();
        };
    }

    /** A break hits a suite on half of the devices for some builds. The first suite is broken at the year's end. */
    private boolean isBroken() {
        int suite = Lab.suiteOf(lane);
        boolean stillBroken = suite == 0 && build >= lab.builds() - 2;
        return Lab.deviceOf(lane) % 2 == 0
                && (stillBroken || isInEpisode(Draw.BREAK, suite, BUILDS_BETWEEN_BREAKS, 2, 12));
    }

    private boolean isSlow(int test) {
        return test <= LAST_SLOWING
                && isInEpisode(Draw.SLOWDOWN, lane * Lab.FEWEST_TESTS + test, BUILDS_BETWEEN_SLOWDOWNS, 20, 50);
    }

    private boolean isInEpisode(Draw draw, int subject, int period, int fewestBuilds, int mostBuilds) {
        SplittableRandom episode = random(draw, build / period, subject, 0);
        int length = episode.nextInt(fewestBuilds, mostBuilds);
        int first = episode.nextInt(period / 4, period - length);
        return build % period >= first && build % period < first + length;
    }

    private boolean chance(int test, double rate) {
        return random(Draw.FLAKE, build, lane, test).nextDouble() < rate;
    }

    /** Most tests are brief. */
    private double level(int test, double least, double most) {
        double share = random(Draw.LEVEL, 0, lane, test).nextDouble();
        return least + (most - least) * share * share * share;
    }

    /** Bounded, so that no steady series raises an alert. */
    private double noise(int test) {
        return random(Draw.NOISE, build, lane, test).nextDouble(0.98, 1.02);
    }

    private LogChunk log() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(("[==========] " + tests() + " tests ran for build " + (build + 1) + ".\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new LogChunk(ByteBuffer.wrap(bytes.toByteArray()));
    }

    private Event event(long seq, Object payload) {
        return new Event(id, seq, timeOf(seq), payload);
    }

    @SuppressWarnings("EnumOrdinal")
    private static SplittableRandom random(Draw draw, long first, long second, long third) {
        return new SplittableRandom((long) draw.ordinal() << 56 | first << 40 | second << 20 | third);
    }
}

package io.clpulse.query.history;

import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A lane in which everything happens: breaks, flakes, fallbacks, steps in time, shards, branches, and late, lost and resent runs. */
final class RandomRuns {
    private static final int TESTS = 16;
    private static final int TIMED_TESTS = 8;

    private final Random random;
    private final List<List<Summary>> runs = new ArrayList<>();

    RandomRuns(long seed) {
        random = new Random(seed);
    }

    /** The parts of the next run's summary. */
    List<Summary> next() {
        int number = runs.size();
        runs.add(number > 0 && chance(0.05) ? runs.get(random.nextInt(number)) : summarise(number));
        return runs.get(number);
    }

    private List<Summary> summarise(int number) {
        long position = chance(0.1) ? number - random.nextInt(8) : number;
        RunInfo info = new RunInfo();
        info.setSuite("suite 'ü'");
        info.setPosition(number % 40 == 30 ? null : Long.valueOf(position));
        info.setRevision("r" + position);
        info.setDriverVersion("v" + position / 25);
        info.setBranch(chance(0.05) ? "topic" : null);
        info.setSelection(chance(0.05) ? "shard" : null);
        List<Object> payloads = new ArrayList<>(List.of(new RunStarted(info)));
        for (int test = 0; test < TESTS; test++) {
            if ((info.getSelection() == null || test % 2 == 0) && (test != 15 || position % 50 < 35)) {
                addTest(payloads, test, position);
            }
        }
        if (chance(0.02)) {
            payloads.add(Payloads.notice(Severity.FAILURE, "teardown failed"));
        }
        payloads.add(new RunFinished(chance(0.05) ? Ending.LOST : Ending.COMPLETED));
        String runId = "run-%04d".formatted(number);
        RunAggregate run = RunAggregate.detailed();
        payloads.forEach(
                payload -> run.add(new Event(runId, run.lastSeq() + 1, Instant.ofEpochSecond(number), payload)));
        List<Summary> parts = new ArrayList<>();
        SummaryParts.forEach(runId, run, parts::add);
        return parts;
    }

    private void addTest(List<Object> payloads, int test, long position) {
        String name = "test " + test;
        double slowness = (position % 100 >= 70 ? 2 : 1) * ((position + 30) / 45 % 8 == test % 8 ? 1.7 : 1);
        double noise = 1 + 0.01 * random.nextGaussian();
        if (test < TIMED_TESTS) {
            Launch launch = Payloads.launch(name, null, 1, Payloads.KERNEL_COMMAND);
            launch.setKernel("kernel");
            launch.setGlobalSize("64x64");
            launch.setReportedNs(Math.round(1e5 * slowness * noise));
            payloads.add(launch);
        } else if (test == TIMED_TESTS) {
            payloads.add(Payloads.measurement(name, null, 1, "bandwidth", 20 / slowness * noise, "GB/s"));
            payloads.add(Payloads.measurement(name, null, 1, "errors", 0, "count"));
        }
        Status status = statusOf(test, position);
        addEvidence(payloads, test, position, status);
        Verdict verdict = Payloads.verdict(name, null, 1, status);
        verdict.setMessage(status == Status.PASS ? null : "wrong value at " + random.nextInt(100));
        verdict.setDurationNs(Math.round(1e8 * slowness * noise));
        payloads.add(Payloads.verdict(name, "part", 1, status));
        payloads.add(verdict);
        if (status == Status.FAIL && chance(0.3)) {
            Verdict retry = Payloads.verdict(name, null, 2, statusOf(test, position));
            retry.setRetry(true);
            payloads.add(retry);
        }
    }

    /** Test 14 loses a kernel to a failed call now and then, and test 10's breaks are explained. */
    private static void addEvidence(List<Object> payloads, int test, long position, Status status) {
        String name = "test " + test;
        if (test == 14) {
            boolean fallsBack = position % 45 >= 34;
            for (String kernel : fallsBack ? List.of("fill") : List.of("fill", "tränspose 'x'")) {
                Launch launch = Payloads.launch(name, null, 1, Payloads.KERNEL_COMMAND);
                launch.setKernel(kernel);
                payloads.add(launch);
            }
            if (fallsBack) {
                payloads.add(new ApiError(name, null, 1, "clCreateKernel", -5, "CL_OUT_OF_RESOURCES", 1L));
            }
        } else if (test == 10 && status == Status.FAIL && position % 3 == 2) {
            payloads.add(KernelFinding.newBuilder()
                    .setTest(name)
                    .setKind(FindingKind.WRONG_OUTPUT)
                    .setSummary("it differs")
                    .setKernel("blur")
                    .build());
        }
    }

    private Status statusOf(int test, long position) {
        return switch (test) {
            case 10 -> position % 40 >= 30 ? Status.FAIL : Status.PASS;
            case 11 -> chance(0.2) ? Status.FAIL : Status.PASS;
            case 12 -> chance(0.02) ? Status.CRASH : chance(0.03) ? Status.FAIL : Status.PASS;
            case 13 -> position > 60 ? Status.SKIP : Status.PASS;
            default -> Status.PASS;
        };
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }
}

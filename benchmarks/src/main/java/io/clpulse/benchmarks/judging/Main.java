package io.clpulse.benchmarks.judging;

import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/**
 * The time from the end of a large run until its judgement is archived, on the whole pipeline:
 * {@code judging [TESTS [RUNS]]}. One test in ten is slow enough to be timed, and one in a thousand is flaky.
 */
public final class Main {
    private static final int RUNS_REPORTED = 3;

    private final int tests;
    private final Random random = new Random(1);
    private long position;

    private Main(int tests) {
        this.tests = tests;
    }

    public static void main(String[] arguments) throws IOException {
        Logging.silence();
        Main lane = new Main(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100_000);
        int runs = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 44;
        Path data = Files.createTempDirectory("clpulse-judging");
        PipelineSettings settings = PipelineSettings.whole(DataFolder.at(data), Optional.empty(), NotifyConfig.NONE);
        try {
            try (Pipeline pipeline = Pipeline.start(settings)) {
                for (int run = 0; run < runs; run++) {
                    String line = lane.judge(pipeline, 0);
                    if (run >= runs - RUNS_REPORTED) {
                        System.out.println("in memory:         " + line);
                    }
                }
                System.out.println("a tenth break:     " + lane.judge(pipeline, lane.tests / 10));
            }
            try (Pipeline pipeline = Pipeline.start(settings)) {
                System.out.println("after a restart:   " + lane.judge(pipeline, 0));
            }
        } finally {
            PathUtils.deleteDirectory(data);
        }
    }

    private String judge(Pipeline pipeline, int broken) {
        double loadingBefore = seconds(pipeline, "clpulse.history.loads");
        double judgingBefore = seconds(pipeline, "clpulse.history.judgements");
        RunInfo labels = new RunInfo();
        labels.setPosition(++position);
        OpenRun run = pipeline.publisher().open(labels, new RunInfo());
        for (int test = 0; test < tests; test++) {
            run.emit(verdict(test, test < broken || (test % 1000 == 0 && random.nextInt(10) == 0)));
        }
        run.finish(Ending.COMPLETED);
        long endedNs = System.nanoTime();
        Receipt receipt = pipeline.judged(run.id(), run.lastSeq()).join();
        return "run %d judged %.2f s after its end, with %d regressions; loading took %.2f s and judging %.2f s"
                .formatted(
                        position,
                        (System.nanoTime() - endedNs) / 1e9,
                        receipt.regressions(),
                        seconds(pipeline, "clpulse.history.loads") - loadingBefore,
                        seconds(pipeline, "clpulse.history.judgements") - judgingBefore);
    }

    private Verdict verdict(int test, boolean fails) {
        String name = "conversions/group_" + test / 100 + ".convert_float4_rte_" + test;
        Verdict verdict = Payloads.verdict(name, null, 1, fails ? Status.FAIL : Status.PASS);
        verdict.setDurationNs(Math.round((test % 10 == 1 ? 2e8 : 2e6) * Math.exp(0.1 * random.nextGaussian())));
        verdict.setMessage(fails ? "expected " + random.nextFloat() + " at index " + random.nextInt(4096) : null);
        return verdict;
    }

    private static double seconds(Pipeline pipeline, String timer) {
        return pipeline.metrics().timer(timer).totalTime(TimeUnit.SECONDS);
    }
}

package io.clpulse.processors.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.processors.stream.Outbox;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSummaries;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryPartsTest {
    private final RunAggregate run = RunAggregate.detailed();

    @Test
    void openRunIsOneRecordAndItsEndGivesAHigherVersion() {
        add(Payloads.verdict("add", null, 1, Status.PASS));
        assertThat(parts()).extracting(Summary::getVersion, Summary::getParts).containsExactly(tuple(0L, 1));

        run.markLost();
        assertThat(parts()).extracting(Summary::getVersion, Summary::getParts).containsOnly(tuple(1L, 2));
    }

    @Test
    void everyPartFitsATopicAndTogetherTheyHoldEverythingInOrder() {
        Random random = new Random(1);
        List<String> tests = IntStream.range(0, 400)
                .mapToObj(index -> index + "核".repeat(random.nextInt(4000)))
                .toList();
        for (String test : tests) {
            Verdict verdict = Payloads.verdict(test, null, 1, Status.FAIL);
            verdict.setMessage("核".repeat(random.nextInt(16_000)));
            verdict.setRerun("核".repeat(random.nextInt(16_000)));
            add(verdict);
            add(Payloads.measurement(test, null, 1, "build_time", 1, Payloads.NANOSECONDS));
        }
        add(new RunFinished(Ending.COMPLETED));
        List<Summary> parts = parts();

        assertThat(parts)
                .extracting(Summary::getPart)
                .isEqualTo(IntStream.range(0, parts.size()).boxed().toList());
        assertThat(parts)
                .allMatch(part -> part.getParts() == parts.size()
                        && Codec.summaries().encode(part).length <= Outbox.MAX_VALUE_BYTES);
        assertThat(parts).last().extracting(Summary::getPayload).isInstanceOf(RunSummary.class);
        assertThat(payloads(TestSummaries.class)
                        .flatMap(part -> part.getTests().stream())
                        .map(TestSummary::getTest))
                .isEqualTo(tests);
        assertThat(payloads(TimingSummaries.class)
                        .flatMap(part -> part.getTimings().stream())
                        .map(TimingSummary::getTest))
                .isEqualTo(tests);
    }

    @Test
    void seriesLeavesOutItsFirstLaunchAndThoseThatFailed() {
        for (long deviceNs : List.of(9000L, 10L, 30L, 5000L)) {
            Launch launch = Payloads.launch("add", null, 1, Payloads.KERNEL_COMMAND);
            launch.setReportedNs(deviceNs);
            launch.setError(deviceNs == 5000 ? Integer.valueOf(-5) : null);
            add(launch);
        }

        assertThat(run.timings())
                .extracting(TimingSummary::getCount, TimingSummary::getSamples, TimingSummary::getMedian)
                .containsExactly(tuple(4L, 2L, 20.0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachRerunHasItsOwnMedianWithoutItsFirstLaunchAndMovesNoOther(boolean verdictsComeFirst) {
        for (int iteration = 1; iteration <= 4; iteration++) {
            Verdict verdict = Payloads.verdict("add", null, iteration, Status.PASS);
            verdict.setRetry(iteration > 2);
            verdict.setDurationNs(1000L * iteration);
            if (verdictsComeFirst) {
                add(verdict);
            }
            launch(iteration, iteration == 2 ? 20 : 9000);
            launch(iteration, 10L * iteration);
            if (!verdictsComeFirst) {
                add(verdict);
            }
        }

        assertThat(run.timings())
                .extracting(TimingSummary::getSamples, TimingSummary::getMedian, TimingSummary::getRerunMedians)
                .containsExactly(tuple(3L, 20.0, List.of(30.0, 40.0)));
        assertThat(run.tests())
                .extracting(TestSummary::getMedianDurationNs, TestSummary::getRerunDurationsNs)
                .containsExactly(tuple(1500L, List.of(3000L, 4000L)));
    }

    @Test
    void repeatsOfAnySizeGiveTheStatisticsOfOneExecution() {
        Random random = new Random(1);
        for (int trial = 0; trial < 20; trial++) {
            TimingAggregates repeated = new TimingAggregates();
            TimingAggregates once = new TimingAggregates();
            for (int iteration = 1; iteration <= 4; iteration++) {
                for (int left = random.nextInt(1 << random.nextInt(13)); left >= 0; left--) {
                    double value = random.nextDouble(1, 1000);
                    repeated.add(Payloads.measurement("add", null, iteration, "copy", value, "ns"));
                    once.add(Payloads.measurement("add", null, 1, "copy", value, "ns"));
                }
                assertThat(repeated.summaries().toList())
                        .isEqualTo(once.summaries().toList());
            }
        }
    }

    private void launch(int iteration, long deviceNs) {
        Launch launch = Payloads.launch("add", null, iteration, Payloads.KERNEL_COMMAND);
        launch.setReportedNs(deviceNs);
        add(launch);
    }

    @Test
    void testThatPassesAndFailsIsFlakyAndKeepsItsFirstFailure() {
        List<Status> statuses = List.of(Status.PASS, Status.FAIL, Status.FAIL);
        for (int iteration = 1; iteration <= statuses.size(); iteration++) {
            Verdict verdict = Payloads.verdict("add", null, iteration, statuses.get(iteration - 1));
            verdict.setMessage("iteration " + iteration);
            add(verdict);
        }

        assertThat(run.tests())
                .extracting(TestSummary::getFlaky, TestSummary::getFailedIterations, TestSummary::getMessage)
                .containsExactly(tuple(true, List.of(2, 3), "iteration 2"));
        assertThat(run.summary().getFlakyTests()).isEqualTo(1);
    }

    private void add(Object payload) {
        run.add(new Event("run", run.lastSeq() + 1, Instant.EPOCH, payload));
    }

    private <T> Stream<T> payloads(Class<T> type) {
        return parts().stream()
                .map(Summary::getPayload)
                .filter(type::isInstance)
                .map(type::cast);
    }

    private List<Summary> parts() {
        List<Summary> parts = new ArrayList<>();
        SummaryParts.forEach("run", run, parts::add);
        return parts;
    }
}

package io.clpulse.processors.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunProcessorTest {
    private static final Duration LOST_AFTER = Duration.ofSeconds(30);

    private final List<byte[]> topic = new ArrayList<>();
    private final List<Summary> sent = new ArrayList<>();
    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private final Codec<Event> events = Codec.events();
    private final Codec<Summary> summaries = Codec.summaries();
    private final LabelRules rules = new LabelRules(Set.of("develop"), Map.of("cpu-x", "pthread-x"));
    private long nowNs;
    private RunProcessor processor = owner(0);

    @ParameterizedTest
    @CsvSource({
        ",true",
        "develop,true",
        "origin/develop,true",
        "refs/heads/develop,true",
        "main,false",
        "me/develop,false"
    })
    void theConfiguredMainBranchesReplaceTheDefaultOnes(String branch, boolean onMain) {
        List<Event> run = run("a", Status.PASS);
        ((RunStarted) run.get(0).getPayload()).getInfo().setBranch(branch);
        feed(run);

        assertThat(ended("a").get(0).getInfo().getOnMain()).isEqualTo(onMain);
    }

    @Test
    void aDeviceThatIsNamedLateGetsItsAliasAndKeepsItsOwnNameInAProperty() {
        RunInfo learned = new RunInfo();
        learned.setDevice("cpu-x");
        List<Event> run = run("a", Status.PASS, Status.PASS);
        run.get(1).setPayload(new RunUpdated(learned));
        feed(run);

        RunInfo info = ended("a").get(0).getInfo();
        assertThat(info.getDevice()).isEqualTo("pthread-x");
        assertThat(info.getProperties()).isEqualTo(Map.of("reported_device", "cpu-x"));
    }

    @Test
    void repeatsCountOnce() {
        List<Event> run = run("a", Status.PASS, Status.FAIL);
        feed(run.subList(0, 3));
        feed(run);

        assertThat(ended("a"))
                .singleElement()
                .extracting(RunSummary::getTestCounts)
                .isEqualTo(Map.of("pass", 1L, "fail", 1L));
        assertThat(dropped("repeat")).isEqualTo(3);
    }

    @Test
    void runWithAGapDoesNotPassUntilTheGapIsFilled() {
        List<Event> run = run("a", Status.PASS, Status.FAIL, Status.PASS);
        feed(run.subList(0, 2));
        feed(run.subList(3, 5));
        assertThat(ended("a")).isEmpty();
        assertThat(dropped("out_of_sequence")).isEqualTo(2);

        feed(run.subList(2, 5));
        assertThat(ended("a")).extracting(RunSummary::getOutcome).containsExactly(Outcome.FAILED);
    }

    @Test
    void tailOfARunIsNotSummarised() {
        feed(run("a", Status.FAIL, Status.PASS).subList(2, 4));
        listen(LOST_AFTER.multipliedBy(2), true);

        assertThat(sent).isEmpty();
        assertThat(processor.replayOffset()).isEqualTo(2);
    }

    @Test
    void noOffsetPastAnOpenRunIsCommitted() {
        List<Event> open = run("b", Status.PASS);
        feed(run("a", Status.PASS));
        feed(open.subList(0, 1));
        feed(run("c", Status.PASS));
        assertThat(processor.replayOffset()).isEqualTo(3);

        feed(open.subList(1, 3));
        assertThat(processor.replayOffset()).isEqualTo(9);
    }

    @Test
    void silentRunIsLostAndItsSpoolCorrectsIt() {
        List<Event> run = run("a", Status.PASS, Status.PASS);
        feed(run.subList(0, 2));
        listen(LOST_AFTER, true);
        assertThat(ended("a")).isEmpty();
        listen(Duration.ofSeconds(1), true);
        feed(run);

        assertThat(ended("a"))
                .extracting(RunSummary::getOutcome, RunSummary::getEnding)
                .containsExactly(tuple(Outcome.INCOMPLETE, Ending.LOST), tuple(Outcome.PASSED, Ending.COMPLETED));
        assertThat(sent).extracting(Summary::getVersion).isSorted();
    }

    @Test
    void neitherLagNorAFrozenProcessorLosesARun() {
        feed(run("a", Status.PASS).subList(0, 2));
        listen(LOST_AFTER.multipliedBy(2), false);
        nowNs += Duration.ofHours(1).toNanos();
        listen(Duration.ofSeconds(1), true);

        assertThat(ended("a")).isEmpty();
        assertThat(sent)
                .singleElement()
                .extracting(part -> ((RunSummary) part.getPayload()).getOutcome())
                .isEqualTo(Outcome.RUNNING);
    }

    @Test
    void garbageIsCountedAndPassedOver() {
        topic.add(null);
        topic.add(new byte[] {1, 2, 3});
        feed(run("a", Status.PASS));

        assertThat(dropped("undecodable")).isEqualTo(2);
        assertThat(ended("a")).hasSize(1);
    }

    @Test
    void crashesRepeatsAndGapsChangeNoFinalSummary() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            List<List<Event>> runs = IntStream.range(0, 4)
                    .mapToObj(run -> run(
                            "run-" + run,
                            random.ints(random.nextInt(12), 0, Status.values().length)
                                    .mapToObj(index -> Status.values()[index])
                                    .toArray(Status[]::new)))
                    .toList();
            Set<Summary> expected = finalSummaries(() -> runs.forEach(this::feed));

            assertThat(finalSummaries(() -> feedWithFaults(runs, random)))
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
    }

    private void feedWithFaults(List<List<Event>> runs, Random random) {
        int[] next = new int[runs.size()];
        long committed = 0;
        while (IntStream.range(0, runs.size())
                .anyMatch(run -> next[run] < runs.get(run).size())) {
            int run = random.nextInt(runs.size());
            List<Event> all = runs.get(run);
            switch (random.nextInt(12)) {
                case 0 -> next[run] = random.nextInt(next[run] + 1);
                case 1 -> feed(all.subList(Math.min(next[run] + 1, all.size()), all.size()));
                case 2 -> processor = owner(committed);
                case 3, 4 -> committed = processor.replayOffset();
                case 5 -> processor.tick(true);
                default -> feed(next[run] < all.size() ? List.of(all.get(next[run]++)) : List.of());
            }
        }
    }

    private Set<Summary> finalSummaries(Runnable feeding) {
        topic.clear();
        sent.clear();
        processor = owner(0);
        feeding.run();
        return sent.stream()
                .filter(part -> RunVersions.hasEnded(part.getVersion()))
                .collect(Collectors.toSet());
    }

    private RunProcessor owner(long committedOffset) {
        return new RunProcessor(
                new OwnedPartition("topic", 0, committedOffset, this::receive),
                LOST_AFTER,
                rules,
                () -> nowNs,
                metrics);
    }

    private void receive(Topic target, String key, byte[] value) {
        assertThat(target).isEqualTo(Topic.SUMMARIES);
        try {
            sent.add(summaries.decode(value));
        } catch (UndecodableException e) {
            throw new AssertionError(e);
        }
    }

    private void feed(List<Event> more) {
        more.forEach(event -> topic.add(events.encode(event)));
        for (long offset = processor.nextOffset(); offset < topic.size(); offset++) {
            processor.handle(offset, topic.get((int) offset));
        }
    }

    private void listen(Duration time, boolean caughtUp) {
        for (long second = 0; second < time.toSeconds(); second++) {
            nowNs += Duration.ofSeconds(1).toNanos();
            processor.tick(caughtUp);
        }
    }

    private List<RunSummary> ended(String runId) {
        return sent.stream()
                .filter(part -> part.getRunId().equals(runId))
                .map(Summary::getPayload)
                .filter(RunSummary.class::isInstance)
                .map(RunSummary.class::cast)
                .filter(run -> run.getEnding() != null)
                .toList();
    }

    private double dropped(String reason) {
        return metrics.counter("clpulse.run.processor.dropped", "reason", reason)
                .count();
    }

    private static List<Event> run(String id, Status... statuses) {
        List<Object> payloads = new ArrayList<>(List.of(new RunStarted(new RunInfo())));
        for (int index = 0; index < statuses.length; index++) {
            payloads.add(Payloads.verdict("test-" + index % 5, null, 1 + index / 5, statuses[index]));
        }
        payloads.add(new RunFinished(Ending.COMPLETED));
        return IntStream.range(0, payloads.size())
                .mapToObj(seq -> new Event(id, (long) seq, Instant.ofEpochMilli(seq), payloads.get(seq)))
                .toList();
    }
}

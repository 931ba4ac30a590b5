package io.clpulse.processors.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.problem.EnvironmentException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A run's id is its device and a number. */
class LaneLoadingTest implements HistoryStore {
    private final List<Runnable> startedLoads = new ArrayList<>();
    private final List<String> loaded = new ArrayList<>();
    private final List<String> judged = new ArrayList<>();
    private final Set<String> stored = new HashSet<>();
    private final MeterRegistry metrics = new SimpleMeterRegistry();

    @Override
    public LaneHistory load(Lane lane, Place before) {
        if (lane.device().equals("x")) {
            throw new EnvironmentException("a file is missing");
        }
        loaded.add(lane.device() + " before " + before.offset());
        return LaneHistory.empty(List::of);
    }

    @Override
    public boolean isJudged(String runId, long version) {
        return stored.contains(runId);
    }

    @Test
    void aSlowLaneHoldsUpItsOwnRunsAndTheOffsetButNoOtherLane() {
        PartitionHandler handler = open(startedLoads::add, Long.MAX_VALUE);
        feed(handler, run("a1"), run("b1"), run("a2"), run("b2"));

        startedLoads.get(1).run();
        handler.tick(true);
        stored.addAll(judged);

        assertThat(judged).containsExactly("b1", "b2");
        assertThat(handler.replayOffset()).isZero();
        assertThat(handler.isBusy()).isTrue();
        assertThat(handler.heldRecords()).isEqualTo(2);
        assertThat(gauge("lanes.waiting")).isOne();

        startedLoads.get(0).run();
        handler.tick(true);

        assertThat(judged).containsExactly("b1", "b2", "a1", "a2");
        assertThat(loaded).containsExactly("b before 3", "a before 1");
        assertThat(gauge("lanes.waiting")).isZero();
        assertThat(gauge("unarchived")).isEqualTo(2);
        stored.addAll(judged);
        assertThat(handler.replayOffset()).isEqualTo(8);
    }

    @Test
    void noOffsetIsCommittedBetweenThePartsOfARunThatOvertookAnother() {
        PartitionHandler handler = open(startedLoads::add, Long.MAX_VALUE);
        feed(handler, run("a1"));
        handler.handle(2, Codec.summaries().encode(run("b1").parts().get(0)));
        handler.handle(3, Codec.summaries().encode(run("c1").parts().get(0)));
        handler.handle(4, Codec.summaries().encode(run("b1").parts().get(1)));
        for (int load : List.of(1, 0)) {
            startedLoads.get(load).run();
            handler.tick(true);
        }
        stored.addAll(judged);

        assertThat(judged).containsExactly("b1", "a1");
        assertThat(handler.replayOffset()).isEqualTo(2);
    }

    @Test
    void onlyAFewLanesLoadAtOnceAndTheRestFollow() {
        PartitionHandler handler = open(startedLoads::add, Long.MAX_VALUE);
        feed(handler, run("a1"), run("b1"), run("c1"), run("d1"), run("e1"));
        assertThat(startedLoads).hasSize(LoadedLanes.MOST_LOADS);

        while (!startedLoads.isEmpty()) {
            startedLoads.remove(0).run();
            handler.tick(true);
        }

        assertThat(judged).containsExactly("a1", "b1", "c1", "d1", "e1");
    }

    @Test
    void pastTheLimitALaneGoesOnlyOnceItIsStoredAndOthersWaitForItsRoom() {
        PartitionHandler handler = open(Runnable::run, 1);
        feed(handler, run("a1"), run("b1"), run("a2"));
        handler.tick(true);
        assertThat(judged).containsExactly("a1", "a2");

        stored.addAll(judged);
        handler.tick(true);
        stored.addAll(judged);
        feed(handler, run("a3"));

        assertThat(judged).containsExactly("a1", "a2", "b1", "a3");
        assertThat(loaded).containsExactly("a before 1", "b before 3", "a before 7");
        handler.tick(true);
        assertThat(gauge("lanes.loaded")).isOne();
    }

    @Test
    void lanesThatGrowPastTheLimitGoThoughNothingLoads() {
        PartitionHandler handler = open(Runnable::run, 100_000);
        feed(handler, run("a1"), run("b1"));
        stored.addAll(judged);
        handler.tick(true);
        assertThat(gauge("lanes.loaded")).isEqualTo(2);

        feed(handler, run("b2").pass(tests(1000)));
        handler.tick(true);

        assertThat(gauge("lanes.loaded")).isOne();
    }

    @Test
    void openRunsDoNotTakeTurnsAtLoadingLanesThatCannotStay() {
        PartitionHandler handler = open(Runnable::run, 1);
        for (int progress = 0; progress < 5; progress++) {
            feed(handler, run("a1").ending(null), run("b1").ending(null));
            handler.tick(true);
        }

        assertThat(loaded).hasSize(2);
    }

    @Test
    void manyWaitingResultsStopTheFeedButOneHugeRunDoesNot() {
        PartitionHandler handler = open(startedLoads::add, Long.MAX_VALUE);
        feed(handler, run("a1").pass(tests(WaitingRuns.MOST_RESULTS)));
        assertThat(handler.isFull()).isFalse();

        feed(handler, run("a2").pass(tests(WaitingRuns.MOST_RESULTS)));
        assertThat(handler.isFull()).isTrue();
    }

    @Test
    void aLoadThatFailsFailsTheStageAndJudgesNothing() {
        PartitionHandler handler = open(startedLoads::add, Long.MAX_VALUE);
        feed(handler, run("x1"));
        startedLoads.get(0).run();

        assertThatThrownBy(() -> handler.tick(true)).hasMessage("a file is missing");
        assertThat(judged).isEmpty();
        assertThat(handler.replayOffset()).isZero();
    }

    private PartitionHandler open(Executor loaders, long mostBytes) {
        return new HistoryHandlers(this, loaders, mostBytes, () -> 0, metrics)
                .open(new OwnedPartition("topic", 0, 0, (topic, key, value) -> take(value)));
    }

    private double gauge(String name) {
        return metrics.get("clpulse.history." + name).gauge().value();
    }

    private void take(byte[] value) {
        try {
            Judgement judgement = Codec.judgements().decode(value);
            if (judgement.getPayload() instanceof RunJudged) {
                judged.add(judgement.getRunId());
            }
        } catch (UndecodableException e) {
            throw new AssertionError(e);
        }
    }

    private static TestRun run(String id) {
        return new TestRun(id, Instant.ofEpochSecond(Long.parseLong(id.substring(1))))
                .with(info -> info.setDevice(id.substring(0, 1)))
                .pass("test");
    }

    private static String[] tests(int count) {
        return IntStream.range(0, count).mapToObj(number -> "t" + number).toArray(String[]::new);
    }

    private static void feed(PartitionHandler handler, TestRun... runs) {
        for (TestRun run : runs) {
            run.parts()
                    .forEach(part -> handler.handle(
                            handler.nextOffset(), Codec.summaries().encode(part)));
        }
    }
}

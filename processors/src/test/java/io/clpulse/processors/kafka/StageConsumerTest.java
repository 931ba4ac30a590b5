package io.clpulse.processors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class StageConsumerTest {
    private final FakeCluster cluster = new FakeCluster();
    private final ScriptedHandler handler = new ScriptedHandler();
    private long nowNs;

    @Test
    void offsetsAreCommittedEverySecondAndANewOwnerStartsThere() {
        cluster.records = 3;
        try (StageConsumer consumer = open()) {
            consumer.step();
            assertThat(cluster.commits).isEmpty();
            pass(Duration.ofMillis(1001));
            consumer.step();
        }
        cluster.records = 4;
        try (StageConsumer consumer = open()) {
            consumer.step();
        }

        assertThat(handler.handled).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void aRecreatedTopicEndsTheConsumerAndItsOffsetsNoLongerCount() {
        cluster.records = 2;
        try (StageConsumer consumer = open()) {
            consumer.step();
            cluster.topicId = Uuid.randomUuid();
            pass(Duration.ofSeconds(6));
            assertThatThrownBy(consumer::step).hasMessage("the topic clpulse.events was recreated");
        }
        try (StageConsumer consumer = open()) {
            consumer.step();
        }

        assertThat(cluster.commits.get(FakeCluster.PARTITION).offset()).isEqualTo(2);
        assertThat(handler.handled).containsExactly(0L, 1L, 0L, 1L);
    }

    @Test
    void aLogThatEndsBeforeTheCommittedOffsetIsReadAgain() {
        cluster.records = 2;
        cluster.commits.put(FakeCluster.PARTITION, new OffsetAndMetadata(5, cluster.topicId.toString()));

        try (StageConsumer consumer = open()) {
            consumer.step();
        }

        assertThat(handler.handled).containsExactly(0L, 1L);
    }

    @Test
    void aHandlerThatGoesBackGetsThoseRecordsAgain() {
        cluster.records = 3;
        try (StageConsumer consumer = open()) {
            handler.onTick = () -> handler.nextOffset = 1;
            consumer.step();
            handler.onTick = () -> {};
            consumer.step();
        }

        assertThat(handler.handled).containsExactly(0L, 1L, 2L, 1L, 2L);
    }

    @Test
    void aFullHandlerLosesNothingAndOnlyAnIdleOneIsDrained() {
        cluster.records = 3;
        handler.room = 1;
        try (StageConsumer consumer = open()) {
            consumer.step();
            consumer.step();
            assertThat(handler.handled).containsExactly(0L);
            assertThat(consumer.drain()).isFalse();

            handler.room = 3;
            handler.busy = true;
            consumer.step();
            assertThat(handler.handled).containsExactly(0L, 1L, 2L);
            assertThat(consumer.drain()).isFalse();

            handler.busy = false;
            assertThat(consumer.drain()).isTrue();
        }
    }

    @Test
    void onlyADrainHurriesAHandler() {
        handler.busy = true;
        try (StageConsumer consumer = open()) {
            consumer.step();
            assertThat(handler.hurried).isFalse();

            consumer.drain();
            assertThat(handler.hurried).isTrue();
        }
    }

    @Test
    void aHandlerThatHoldsWorkBackGetsItsNextTickSooner() {
        try (StageConsumer consumer = open()) {
            consumer.step();
            Duration whenIdle = cluster.latestWait;
            handler.busy = true;
            consumer.step();

            assertThat(cluster.latestWait).isPositive().isLessThan(whenIdle);
        }
    }

    @Test
    void aGroupThatNeverAnswersIsGivenAMinute() {
        cluster.shared = true;
        try (StageConsumer consumer = open()) {
            pass(Duration.ofSeconds(60));
            consumer.step();
            assertThat(consumer.isMember()).isFalse();
            pass(Duration.ofSeconds(1));
            assertThatThrownBy(consumer::step).hasMessageContaining("cannot join its consumer group");
        }
    }

    private StageConsumer open() {
        return new StageConsumer(
                handler.stage(), cluster, new StageLag("test", () -> cluster.newConsumer("test")), () -> nowNs);
    }

    private void pass(Duration time) {
        nowNs += time.toNanos();
    }
}

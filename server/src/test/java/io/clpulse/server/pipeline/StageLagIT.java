package io.clpulse.server.pipeline;

import static io.clpulse.server.TestPipeline.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.processors.kafka.Stage;
import io.clpulse.processors.kafka.StageVerticle;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Topic;
import io.clpulse.server.broker.EmbeddedBroker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StageLagIT {
    private final CompletableFuture<Void> unstuck = new CompletableFuture<>();
    private final List<Long> taken = new CopyOnWriteArrayList<>();
    private volatile boolean stuck;
    private volatile int dealtWith;

    @Test
    void lagCountsWhatIsUnreadFetchedOrHeldAndAFullHandlerLosesNothing(@TempDir Path data) throws Exception {
        Vertx vertx = Vertx.vertx();
        try (EmbeddedBroker broker = EmbeddedBroker.start(data);
                KafkaAccess kafka = new KafkaAccess(new KafkaSettings(
                        broker.address(), Map.of(), 1, Optional.empty(), KafkaSettings.DEFAULT_RETENTION))) {
            send(kafka, 4);
            StageVerticle stage = new StageVerticle(
                    new Stage("test", Topic.SUMMARIES, partition -> new HoldsTwo()),
                    StageCluster.embedded(kafka),
                    new SimpleMeterRegistry(),
                    System::nanoTime);
            vertx.deployVerticle(stage, stage.deploymentOptions(0)).await();
            try {
                await().atMost(PATIENCE).until(() -> stuck);
                assertThat(stage.lag()).isEqualTo(4);
                send(kafka, 2);
                await().atMost(PATIENCE).until(() -> stage.lag() == 6);

                unstuck.complete(null);
                CompletableFuture<Void> drained = stage.drain();
                dealtWith = 1;
                await().atMost(PATIENCE).until(() -> taken.size() == 3 && stage.lag() == 5);
                assertThat(drained).isNotDone();

                dealtWith = 6;
                await().atMost(PATIENCE).until(() -> drained.isDone() && stage.lag() == 0);
                assertThat(taken).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
            } finally {
                unstuck.complete(null);
                vertx.close().await();
            }
        }
    }

    private static void send(KafkaAccess kafka, int records) throws InterruptedException, ExecutionException {
        for (int record = 0; record < records; record++) {
            kafka.producer()
                    .send(new ProducerRecord<>(Topic.SUMMARIES.topicName(), new byte[1]))
                    .get();
        }
    }

    private final class HoldsTwo implements PartitionHandler {
        @Override
        public long nextOffset() {
            return taken.size();
        }

        @Override
        public void handle(long offset, byte @Nullable [] value) {
            stuck = true;
            unstuck.join();
            taken.add(offset);
        }

        @Override
        public void tick(boolean caughtUp) {}

        @Override
        public long replayOffset() {
            return 0;
        }

        @Override
        public long heldRecords() {
            return Math.max(0, taken.size() - dealtWith);
        }

        @Override
        public boolean isFull() {
            return heldRecords() >= 2;
        }
    }
}

package io.clpulse.processors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StageVerticleTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final FakeCluster cluster = new FakeCluster();
    private final ScriptedHandler handler = new ScriptedHandler();
    private final AtomicLong nowNs = new AtomicLong();
    private final Vertx vertx = Vertx.vertx();
    private final StageVerticle stage =
            new StageVerticle(handler.stage(), cluster, new SimpleMeterRegistry(), nowNs::get);
    private String deployment;

    @BeforeEach
    void deploy() {
        deployment = vertx.deployVerticle(stage, stage.deploymentOptions(0)).await();
    }

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void aFailureRestartsTheStageAndShowsUntilItHasRunForAWhile() {
        handler.onTick = () -> {
            throw new IllegalStateException("the disk is full");
        };
        await().atMost(PATIENCE).until(() -> stage.problem().equals(Optional.of("the disk is full")));

        handler.onTick = () -> {};
        cluster.records = 2;
        await().atMost(PATIENCE).until(() -> handler.handled.contains(1L) && stage.isRunning());
        assertThat(stage.problem()).isPresent();

        nowNs.addAndGet(Duration.ofSeconds(4).toNanos());
        await().atMost(PATIENCE).until(() -> stage.problem().isEmpty());
    }

    @Test
    void aStepThatNeverEndsShowsAfterTwoMinutes() {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> freed = new CompletableFuture<>();
        handler.onTick = () -> {
            stuck.complete(null);
            freed.join();
        };
        try {
            stuck.join();
            assertThat(stage.problem()).isEmpty();
            nowNs.addAndGet(Duration.ofSeconds(121).toNanos());
            assertThat(stage.problem()).contains("the test stage has not moved for 2 minutes");
        } finally {
            freed.complete(null);
        }
    }

    @Test
    void aDrainedStageThatStopsHasSavedItsOffsets() {
        cluster.records = 3;
        await().atMost(PATIENCE).until(() -> handler.handled.size() == 3);

        assertThat(stage.drain()).succeedsWithin(PATIENCE);
        vertx.undeploy(deployment).await();

        assertThat(cluster.commits.get(FakeCluster.PARTITION).offset()).isEqualTo(3);
    }
}

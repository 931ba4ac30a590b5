package io.clpulse.server.pipeline;

import io.clpulse.processors.kafka.Cluster;
import io.clpulse.processors.kafka.Stage;
import io.clpulse.processors.kafka.StageVerticle;
import io.clpulse.processors.run.RunProcessor;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.server.history.HistoryRole;
import io.clpulse.server.notify.NotifierRole;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stages of this process's roles, deployed as verticles. */
final class Stages implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Stages.class);
    private static final String NOTIFIER = "notifier";
    private static final Duration LONGEST_STOP = Duration.ofSeconds(15);

    private final Vertx vertx;
    /** Upstream first. */
    private final Map<String, StageVerticle> verticles = new LinkedHashMap<>();

    private final List<String> deployments = new ArrayList<>();

    Stages(PipelineSettings settings, Cluster cluster, Archive archive, Vertx vertx, MeterRegistry metrics) {
        this.vertx = vertx;
        for (Stage stage : of(settings, archive, metrics)) {
            StageVerticle verticle = new StageVerticle(stage, cluster, metrics);
            verticles.put(stage.name(), verticle);
            deployments.add(
                    vertx.deployVerticle(verticle, verticle.deploymentOptions()).await());
        }
    }

    /** Why a stage keeps failing. A receiver that is down is no such reason: its alerts wait in the archive. */
    Optional<String> problem() {
        return verticles.values().stream()
                .flatMap(verticle -> verticle.problem().stream())
                .findFirst();
    }

    boolean areRunning() {
        return verticles.values().stream().allMatch(StageVerticle::isRunning);
    }

    /** Lets each stage in turn finish what its topic holds. */
    void drain(Deadline deadline) {
        verticles.keySet().forEach(name -> drain(name, deadline));
    }

    void drainNotifier(Deadline deadline) {
        drain(NOTIFIER, deadline);
    }

    @Override
    public void close() throws Exception {
        Future.join(deployments.stream().map(vertx::undeploy).toList())
                .await(LONGEST_STOP.toSeconds(), TimeUnit.SECONDS);
    }

    private void drain(String name, Deadline deadline) {
        StageVerticle verticle = verticles.get(name);
        if (verticle != null && !deadline.await(verticle.drain()::isDone)) {
            LOG.warn("The {} stage stops with work left, which the next start takes up", name);
        }
    }

    private static List<Stage> of(PipelineSettings settings, Archive archive, MeterRegistry metrics) {
        List<Stage> stages = new ArrayList<>();
        if (settings.roles().contains(Role.PROCESSOR)) {
            stages.add(new Stage(
                    "runs",
                    Topic.EVENTS,
                    partition -> new RunProcessor(partition, settings.lostAfter(), System::nanoTime, metrics)));
            stages.add(new Stage("history", Topic.SUMMARIES, HistoryRole.handlers(archive, metrics)));
        }
        if (settings.roles().contains(Role.ARCHIVER)) {
            for (Topic topic : Topic.values()) {
                stages.add(new Stage(
                        "archive-" + Names.of(topic),
                        topic,
                        partition -> new ArchiveHandler(
                                archive.writer(topic, partition.topicId(), partition.partition()), System::nanoTime)));
            }
        }
        if (settings.roles().contains(Role.NOTIFIER)
                && !settings.notifications().receivers().isEmpty()) {
            stages.add(new Stage(
                    NOTIFIER, Topic.ALERTS, NotifierRole.handlers(settings.notifications(), archive, metrics)));
        }
        return stages;
    }
}

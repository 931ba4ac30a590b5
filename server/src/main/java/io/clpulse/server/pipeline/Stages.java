package io.clpulse.server.pipeline;

import io.clpulse.processors.kafka.Cluster;
import io.clpulse.processors.kafka.Stage;
import io.clpulse.processors.kafka.StageVerticle;
import io.clpulse.processors.run.RunProcessor;
import io.clpulse.query.history.HistoryRole;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.server.notify.NotifierRole;
import io.clpulse.server.upgrade.KeptSchemas;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.Gauge;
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
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The stages of this process's roles, deployed as verticles. */
final class Stages implements AutoCloseable {
    static final String RUNS = "runs";
    static final String HISTORY = "history";
    static final String NOTIFIER = "notifier";

    private static final Logger LOG = LoggerFactory.getLogger(Stages.class);
    private static final int MOST_COPIES = 3;
    private static final Duration LONGEST_STOP = Duration.ofSeconds(15);

    private final Vertx vertx;
    /** Upstream first. */
    private final Map<String, List<StageVerticle>> verticles = new LinkedHashMap<>();

    private final List<String> deployments = new ArrayList<>();

    Stages(PipelineSettings settings, Cluster cluster, Archive archive, Vertx vertx, MeterRegistry metrics) {
        this.vertx = vertx;
        for (Stage stage : of(settings, archive, metrics)) {
            List<StageVerticle> copies = Stream.generate(
                            () -> new StageVerticle(stage, cluster, metrics, System::nanoTime))
                    .limit(copiesOf(stage, cluster))
                    .toList();
            verticles.put(stage.name(), copies);
            Gauge.builder(
                            "clpulse.stage.lag",
                            () -> copies.stream().mapToLong(StageVerticle::lag).sum())
                    .tag("stage", stage.name())
                    .register(metrics);
            for (StageVerticle copy : copies) {
                deployments.add(vertx.deployVerticle(copy, copy.deploymentOptions(copies.indexOf(copy)))
                        .await());
            }
        }
    }

    static String archiverOf(Topic topic) {
        return "archive-" + Names.of(topic);
    }

    static boolean notifies(PipelineSettings settings) {
        return settings.roles().contains(Role.NOTIFIER)
                && !settings.notifications().receivers().isEmpty();
    }

    /** Why a stage keeps failing. A receiver that is down is no such reason: its alerts wait in the archive. */
    Optional<String> problem() {
        return verticles.values().stream()
                .flatMap(List::stream)
                .flatMap(verticle -> verticle.problem().stream())
                .findFirst();
    }

    boolean areRunning() {
        return verticles.values().stream().flatMap(List::stream).allMatch(StageVerticle::isRunning);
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
        for (StageVerticle verticle : verticles.getOrDefault(name, List.of())) {
            if (!deadline.await(verticle.drain()::isDone)) {
                LOG.warn("The {} stage stops with work left, which the next start takes up", name);
            }
        }
    }

    /** One thread cannot read all the events of a lab, so several share the partitions as separate servers would. */
    private static int copiesOf(Stage stage, Cluster cluster) {
        return cluster.isShared() && stage.topic() == Topic.EVENTS
                ? Math.min(MOST_COPIES, Runtime.getRuntime().availableProcessors())
                : 1;
    }

    private static List<Stage> of(PipelineSettings settings, Archive archive, MeterRegistry metrics) {
        List<Stage> stages = new ArrayList<>();
        KeptSchemas schemas = new KeptSchemas(archive);
        if (settings.roles().contains(Role.PROCESSOR)) {
            stages.add(new Stage(
                    RUNS,
                    Topic.EVENTS,
                    partition -> new RunProcessor(
                            partition, settings.lostAfter(), settings.labelRules(), System::nanoTime, metrics)));
            stages.add(new Stage(HISTORY, Topic.SUMMARIES, HistoryRole.handlers(archive, metrics)));
        }
        if (settings.roles().contains(Role.ARCHIVER)) {
            for (Topic topic : Topic.values()) {
                stages.add(new Stage(archiverOf(topic), topic, partition -> {
                    // The announcements of its open runs lie behind it.
                    schemas.learn();
                    return new ArchiveHandler(
                            archive.writer(topic, partition.topicId(), partition.partition()), System::nanoTime);
                }));
            }
        }
        if (notifies(settings)) {
            stages.add(new Stage(
                    NOTIFIER, Topic.ALERTS, NotifierRole.handlers(settings.notifications(), archive, metrics)));
        }
        return stages;
    }
}

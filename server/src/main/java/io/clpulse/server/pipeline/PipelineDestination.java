package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.storage.Archive;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The events topic, for a process that can see in the archive what becomes of a run. */
final class PipelineDestination implements Destination {
    private final KafkaDestination topic;
    private final Archive archive;
    private final StageSweep sweep;
    private final boolean embedded;

    PipelineDestination(StageCluster cluster, Archive archive, boolean embedded) {
        this.topic = new KafkaDestination(cluster::kafka);
        this.archive = archive;
        this.sweep = new StageSweep(cluster, archive);
        this.embedded = embedded;
    }

    @Override
    public CompletableFuture<Void> send(String runId, List<byte[]> events) {
        return topic.send(runId, events);
    }

    @Override
    public String incarnation() {
        return topic.incarnation();
    }

    @Override
    public boolean isSafe(String runId, long lastSeq) {
        return archive.isSettled(runId, lastSeq);
    }

    /** In this order, or a run that settles between the two questions would count as lost. */
    @Override
    public boolean hasLost(String runId, long lastSeq, Duration waited) {
        return sweep.hasPassed(waited) && !isSafe(runId, lastSeq);
    }

    @Override
    public boolean isLocal() {
        return embedded;
    }
}

package io.clpulse.processors.history;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Judges the runs on one partition of the summaries topic. */
public final class HistoryHandler implements PartitionHandler {
    private final OwnedPartition partition;
    private final MeterRegistry metrics;
    private final Codec<Summary> summaries = Codec.summaries();
    private final Codec<Judgement> judgements = Codec.judgements();
    private long nextOffset;

    public HistoryHandler(OwnedPartition partition, MeterRegistry metrics) {
        this.partition = partition;
        this.metrics = metrics;
        this.nextOffset = partition.committedOffset();
    }

    @Override
    public long nextOffset() {
        return nextOffset;
    }

    @Override
    public void handle(long offset, byte @Nullable [] value) {
        nextOffset = offset + 1;
        Summary summary;
        try {
            summary = summaries.decode(value);
        } catch (UndecodableException e) {
            metrics.counter("clpulse.history.undecodable").increment();
            return;
        }
        if (summary.getPayload() instanceof RunSummary run && run.getOutcome() != Outcome.RUNNING) {
            List<Finding> findings = run.getOutcome() == Outcome.PASSED
                    ? List.of()
                    : List.of(new Finding(
                            AlertKind.NEW_FAILURE, "The run " + Names.of(run.getOutcome()), null, List.of(), true));
            Judgement judged = new Judgement(
                    summary.getRunId(),
                    summary.getVersion(),
                    partition.topicId(),
                    partition.partition(),
                    offset,
                    summary.getTime(),
                    new RunJudged(findings.size(), findings));
            partition.outbox().send(Topic.ALERTS, Lane.of(run.getInfo()).key(), judgements.encode(judged));
        }
    }

    @Override
    public void tick(boolean caughtUp) {}

    @Override
    public long replayOffset() {
        return nextOffset;
    }
}

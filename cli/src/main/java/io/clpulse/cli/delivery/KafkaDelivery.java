package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.kafka.JudgementFollower;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.kafka.MissingRightException;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Straight to a cluster whose servers run elsewhere. A spool goes once the cluster's replicas have its run. */
final class KafkaDelivery extends SpooledDelivery {
    private final KafkaSettings settings;
    private final Instant began = Instant.now();
    /** A monitor of its own, since a broker that does not answer must not keep a run from opening. */
    private final Object connecting = new Object();

    private @Nullable KafkaAccess kafka;
    private @Nullable JudgementFollower follower;

    KafkaDelivery(DataFolder folder, KafkaSettings settings, Duration patience) {
        super(folder, settings.address(), patience);
        this.settings = settings;
    }

    @Override
    Courier newCourier() {
        return shipperTo(new KafkaDestination(this::kafka));
    }

    @Override
    String place(String runId) {
        return "Sent to Kafka at " + settings.bootstrapServers() + ", whose servers archive it";
    }

    @Override
    public Reruns reruns(List<Summary> parts) {
        throw new EnvironmentException(
                "Kafka cannot be asked about history. Use --server, or the full package with --archive.");
    }

    @Override
    public void forEachMark(String runId, long lastSeq, Consumer<MarkedFailure> action) {
        try (JudgementFollower again = new JudgementFollower(kafka(), began, (judgedId, part) -> {
            if (judgedId.equals(runId)) {
                part.getMarks().stream().map(Receipt::failure).forEach(action);
            }
        })) {
            if (awaitJudgement(again, runId, lastSeq).isEmpty()) {
                throw new EnvironmentException("Kafka did not give the rest in time.");
            }
        }
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, boolean needed) {
        if (!needed) {
            return Optional.empty();
        }
        if (follower == null) {
            follower = new JudgementFollower(kafka(), began);
        }
        return awaitJudgement(follower, runId, lastSeq).map(Receipt::of);
    }

    @Override
    public synchronized void close() {
        super.close();
        if (follower != null) {
            follower.close();
        }
        synchronized (connecting) {
            if (kafka != null) {
                kafka.close();
            }
        }
    }

    /** Empty if it does not come in time. */
    private Optional<RunJudged> awaitJudgement(JudgementFollower source, String runId, long lastSeq) {
        try {
            return source.judged(runId, lastSeq)
                    .thenApply(Optional::of)
                    .completeOnTimeout(Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof MissingRightException denial ? denial : e;
        }
    }

    private KafkaAccess kafka() {
        synchronized (connecting) {
            if (kafka == null) {
                kafka = new KafkaAccess(settings);
            }
            return kafka;
        }
    }
}

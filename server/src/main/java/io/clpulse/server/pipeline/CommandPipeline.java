package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.ShippingCourier;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The pipeline of a command that holds its data folder's lock. On a cluster that servers work on from other folders it
 * only publishes, because their archive is the one that counts.
 */
public final class CommandPipeline implements Courier {
    private static final Duration LONGEST_NOTIFYING = Duration.ofSeconds(5);

    private final Parts parts = new Parts();
    private final Supplier<Optional<String>> problem;

    public CommandPipeline(PipelineSettings settings) {
        try {
            KafkaAccess kafka = Machinery.connect(settings, parts);
            Optional<StageCluster> cluster = clusterFor(settings, kafka);
            if (cluster.isPresent()) {
                Machinery machinery =
                        Machinery.start(settings, cluster.get(), new CompositeMeterRegistry(), () -> true, parts);
                parts.add(() -> machinery.stages().drainNotifier(Deadline.after(LONGEST_NOTIFYING)));
                problem = () -> machinery.problem().or(machinery.shipper()::refusal);
            } else {
                problem = parts.add(new ShippingCourier(settings.folder().spools(), KafkaDestination.replicated(kafka)))
                        ::problem;
            }
        } catch (RuntimeException e) {
            parts.close();
            throw e;
        }
    }

    @Override
    public Optional<String> problem() {
        return problem.get();
    }

    @Override
    public void close() {
        parts.close();
    }

    private static Optional<StageCluster> clusterFor(PipelineSettings settings, KafkaAccess kafka) {
        if (settings.kafka().isEmpty()) {
            return Optional.of(StageCluster.embedded(kafka));
        }
        if (StageCluster.wasServedFrom(kafka, settings.folder())) {
            return Optional.of(StageCluster.served(kafka, settings.folder()));
        }
        return kafka.topics().isServed()
                ? Optional.empty()
                : Optional.of(StageCluster.borrowed(kafka, settings.folder()));
    }
}

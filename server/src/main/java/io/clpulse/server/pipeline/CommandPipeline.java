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

    private final ShutdownStack started = new ShutdownStack();
    private final Supplier<Optional<String>> problem;

    public CommandPipeline(PipelineSettings settings) {
        try {
            KafkaAccess kafka = PipelineCore.connect(settings, started);
            Optional<StageCluster> cluster = clusterFor(settings, kafka);
            if (cluster.isPresent()) {
                PipelineCore core =
                        PipelineCore.start(settings, cluster.get(), new CompositeMeterRegistry(), () -> true, started);
                started.add(() -> core.stages().drainNotifier(Deadline.after(LONGEST_NOTIFYING)));
                problem = () -> core.problem().or(core.shipper()::refusal);
            } else {
                problem = started.add(
                        new ShippingCourier(settings.folder().spools(), KafkaDestination.replicated(kafka)))::problem;
            }
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
    }

    @Override
    public Optional<String> problem() {
        return problem.get();
    }

    @Override
    public void close() {
        started.close();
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

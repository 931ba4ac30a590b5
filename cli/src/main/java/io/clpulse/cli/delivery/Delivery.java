package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Summary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes a command's runs to where they are kept. */
public interface Delivery extends AutoCloseable {
    /** The first call starts whatever the runs need. */
    Publisher publisher();

    /** Puts off starting an embedded broker until the runs have ended. */
    default void startLate() {}

    /** Returns once these runs are safe, and says where. Throws an EnvironmentException if they are not. */
    String await(List<String> runIds);

    /** The judgement of a safe run. Unless it is needed, one that is not at hand is left out. */
    Optional<Receipt> receipt(String runId, long lastSeq, boolean needed);

    /** All marks of a run that has a receipt, some perhaps twice. Of two for one test, the later holds. */
    default void forEachMark(String runId, long lastSeq, Consumer<MarkedFailure> action) {}

    /** What an open run with this summary should execute again. Throws if history cannot be asked. */
    Reruns reruns(List<Summary> parts);

    /** How long the lane's tests took last time. Empty unless the archive is at hand. */
    default Map<String, Duration> durations(Lane lane) {
        return Map.of();
    }

    /** The run that an earlier command made of a file with this fingerprint. */
    default Optional<IngestedRun> ingested(String fingerprint) {
        return Optional.empty();
    }

    /** The judgement of a run that an earlier command stored. */
    default Optional<Receipt> recall(String runId) {
        return Optional.empty();
    }

    @Override
    void close();
}

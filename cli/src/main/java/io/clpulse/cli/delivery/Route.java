package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Summary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** One way from a data folder's spools to a pipeline, and back with its judgement. */
interface Route extends AutoCloseable {
    /** The broker or server. Commands that share a folder must agree on it. */
    String destination();

    /** Called when this process gets the folder's lock. */
    Courier startCourier(DataFolder folder);

    /** Says where a run is once its spool is gone. */
    String place(String runId);

    /** The judgement of a run whose spool is gone, if it comes within this time. */
    Optional<Receipt> receipt(String runId, long lastSeq, Duration patience);

    /** All marks of a run that has a receipt. Throws if they cannot be had within this time. */
    void forEachMark(String runId, long lastSeq, Duration patience, Consumer<MarkedFailure> action);

    /** For a route that gets the marks after an offset, a page at a time. */
    static void forEachInPages(LongFunction<List<MarkedFailure>> pages, Consumer<MarkedFailure> action) {
        long offset = 0;
        for (List<MarkedFailure> page = pages.apply(0); !page.isEmpty(); page = pages.apply(offset)) {
            page.forEach(action);
            offset += page.size();
        }
    }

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
    default void close() {}
}

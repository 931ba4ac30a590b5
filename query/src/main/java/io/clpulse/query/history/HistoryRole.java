package io.clpulse.query.history;

import io.clpulse.processors.history.HistoryHandler;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.MeterRegistry;

/** The stage on the summaries topic that judges runs against their lanes' history. */
public final class HistoryRole {
    private HistoryRole() {}

    public static PartitionHandler.Factory handlers(Archive archive, MeterRegistry metrics) {
        ArchivedHistory store = new ArchivedHistory(archive);
        return partition -> new HistoryHandler(partition, store, System::nanoTime, metrics);
    }
}

package io.clpulse.query.history;

import io.clpulse.processors.history.HistoryHandlers;
import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.Executor;

/** The stage on the summaries topic that judges runs against their lanes' history. */
public final class HistoryRole {
    private static final long MOST_BYTES_OF_LANES = 48L << 20;

    private HistoryRole() {}

    public static PartitionHandler.Factory handlers(Archive archive, MeterRegistry metrics) {
        long mostBytes = Math.min(MOST_BYTES_OF_LANES, Runtime.getRuntime().maxMemory() / 4);
        return handlers(archive, HistoryRole::loadAside, mostBytes, metrics);
    }

    /** With loaders that run each load at once, a run is judged as soon as it is handled. */
    public static PartitionHandler.Factory handlers(
            Archive archive, Executor loaders, long mostBytes, MeterRegistry metrics) {
        return new HistoryHandlers(new ArchivedHistory(archive), loaders, mostBytes, System::nanoTime, metrics);
    }

    private static void loadAside(Runnable load) {
        Thread thread = new Thread(load, "clpulse-lane-load");
        thread.setDaemon(true);
        thread.start();
    }
}

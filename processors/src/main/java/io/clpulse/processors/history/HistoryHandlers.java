package io.clpulse.processors.history;

import io.clpulse.processors.stream.OwnedPartition;
import io.clpulse.processors.stream.PartitionHandler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;

/** Opens the handlers of one history stage. They run on one thread, and share one limit on their lanes' memory. */
public final class HistoryHandlers implements PartitionHandler.Factory {
    private final LoadedLanes lanes;
    private final LongSupplier nanoTime;
    private final MeterRegistry metrics;
    private final List<HistoryHandler> opened = new CopyOnWriteArrayList<>();

    /** @param loaders runs each load of a lane */
    public HistoryHandlers(
            HistoryStore store, Executor loaders, long mostBytes, LongSupplier nanoTime, MeterRegistry metrics) {
        this.lanes = new LoadedLanes(store, loaders, mostBytes, metrics);
        this.nanoTime = nanoTime;
        this.metrics = metrics;
        gauge("clpulse.history.lanes.waiting", HistoryHandler.Backlog::waitingLanes);
        gauge("clpulse.history.lanes.amended", HistoryHandler.Backlog::amendedLanes);
        gauge("clpulse.history.unarchived", HistoryHandler.Backlog::unstoredRuns);
    }

    @Override
    public PartitionHandler open(OwnedPartition partition) {
        HistoryHandler handler = new HistoryHandler(partition, lanes, nanoTime, metrics, this::closed);
        opened.add(handler);
        return handler;
    }

    private void closed(HistoryHandler handler) {
        opened.remove(handler);
        if (opened.isEmpty()) {
            lanes.store().rest();
        }
    }

    private void gauge(String name, ToIntFunction<HistoryHandler.Backlog> part) {
        Gauge.builder(
                        name,
                        () -> opened.stream()
                                .map(HistoryHandler::backlog)
                                .mapToInt(part)
                                .sum())
                .register(metrics);
    }
}

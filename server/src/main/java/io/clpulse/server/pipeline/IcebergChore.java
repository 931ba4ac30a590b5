package io.clpulse.server.pipeline;

import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.iceberg.IcebergTables;
import io.clpulse.storage.Archive;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the Iceberg tables up to date while a pipeline runs, and once more at its end. Its start pays nothing for it. */
final class IcebergChore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IcebergChore.class);

    private final IcebergTables tables;
    private final BooleanSupplier hasSuccessor;
    private final Chore chore;
    private boolean begun;
    private volatile boolean stopping;

    /** @param hasSuccessor whether another process waits to run the pipeline, and will do the last round */
    IcebergChore(Archive archive, IcebergSettings settings, MeterRegistry metrics, BooleanSupplier hasSuccessor) {
        this.tables = new IcebergTables(archive, settings, Clock.systemUTC());
        this.hasSuccessor = hasSuccessor;
        this.chore = new Chore("Iceberg round", IcebergTables.INTERVAL, this::round);
        chore.report(metrics, "clpulse.iceberg");
        Gauge.builder("clpulse.iceberg.lag", () -> tables.lag().toMillis() / 1000.0)
                .baseUnit("seconds")
                .register(metrics);
    }

    @Override
    public void close() {
        stopping = true;
        chore.close();
        try (tables) {
            if (!hasSuccessor.getAsBoolean()) {
                tables.finish().ifPresent(LOG::warn);
            }
        }
    }

    private void round() {
        if (begun) {
            tables.follow(() -> stopping);
        }
        begun = true;
    }
}

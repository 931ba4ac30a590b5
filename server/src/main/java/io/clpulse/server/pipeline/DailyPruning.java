package io.clpulse.server.pipeline;

import io.clpulse.storage.Archive;
import io.clpulse.storage.Retention;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prunes the archive at once, and then on each new day. After a failure it tries again at the next look. */
public final class DailyPruning implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DailyPruning.class);
    private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(15);

    private final Archive archive;
    private final PruningAges ages;
    private final InstantSource clock;
    private final Counter rows;
    private final Counter failures;
    private final Chore chore;
    private LocalDate prunedOn = LocalDate.MIN;
    private volatile boolean stopping;

    public DailyPruning(Archive archive, PruningAges ages, MeterRegistry metrics) {
        this(archive, ages, metrics, InstantSource.system(), BETWEEN_LOOKS);
    }

    DailyPruning(Archive archive, PruningAges ages, MeterRegistry metrics, InstantSource clock, Duration betweenLooks) {
        this.archive = archive;
        this.ages = ages;
        this.clock = clock;
        this.rows = metrics.counter("clpulse.pruning.rows");
        this.failures = metrics.counter("clpulse.pruning.failures");
        this.chore = new Chore("pruning", betweenLooks, this::pruneIfDue);
    }

    @Override
    public void close() {
        stopping = true;
        chore.close();
    }

    private void pruneIfDue() {
        LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
        if (today.equals(prunedOn)) {
            return;
        }
        try {
            for (Retention retention : ages.on(today)) {
                for (Retention.Dropped dropped : archive.prune(retention, () -> stopping)) {
                    rows.increment((double) dropped.rows());
                    LOG.info(
                            "Pruned {} rows of {} from before {}", dropped.rows(), dropped.table(), retention.before());
                }
            }
            prunedOn = today;
        } catch (RuntimeException e) {
            if (!stopping) {
                failures.increment();
                throw e;
            }
        }
    }
}

package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a command's courier going in the background, and decides when the command stops waiting for it. */
public final class Handover implements AutoCloseable {
    private static final Duration LONGEST_PROBLEM = Duration.ofSeconds(8);
    private static final Duration POLL = Duration.ofMillis(10);

    private final DataFolder folder;
    private final Courier courier;
    private final Ticker ticker;
    private volatile @Nullable Trouble trouble;

    public Handover(DataFolder folder, Courier courier) {
        this.folder = folder;
        this.courier = courier;
        this.ticker = Ticker.start("delivery", this::step);
    }

    /** Returns once these spools are gone, which means that their runs are safe. */
    public void await(Collection<Spool> spools, Duration limit) {
        Optional<String> obstacle = obstacleTo(() -> spools.stream().noneMatch(Spool::exists), limit);
        if (obstacle.isPresent()) {
            throw new EnvironmentException("%s The results are kept in %s; 'clpulse flush' sends them."
                    .formatted(obstacle.get(), folder.spools()));
        }
    }

    /** Waits until the pipeline has stored something. Gives a sentence that says why, if it has not. */
    public Optional<String> obstacleTo(BooleanSupplier stored, Duration limit) {
        long deadlineNs = System.nanoTime() + limit.toNanos();
        while (!stored.getAsBoolean()) {
            Trouble current = trouble;
            if (current != null && System.nanoTime() - current.sinceNs() > LONGEST_PROBLEM.toNanos()) {
                return Optional.of(current.reason().endsWith(".") ? current.reason() : current.reason() + ".");
            }
            if (System.nanoTime() > deadlineNs) {
                return Optional.of("the pipeline has not stored the results after %d s (--wait); see its log in %s."
                        .formatted(limit.toSeconds(), folder.logs()));
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        ticker.close();
        courier.close();
    }

    private boolean step() {
        long beganNs = System.nanoTime();
        boolean more = courier.step();
        Trouble earlier = trouble;
        trouble = courier.obstacle()
                .map(reason -> new Trouble(reason, earlier == null ? beganNs : earlier.sinceNs()))
                .orElse(null);
        return more;
    }

    private record Trouble(String reason, long sinceNs) {}
}

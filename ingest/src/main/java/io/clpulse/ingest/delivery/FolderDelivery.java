package io.clpulse.ingest.delivery;

import io.clpulse.ingest.delivery.FolderLock.Holder;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A command's part in delivering a data folder's spools. In the background it takes the folder's lock whenever that is
 * free, and then runs the courier for everyone until it is closed or a server takes over.
 */
public final class FolderDelivery implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FolderDelivery.class);
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PROBLEM = Duration.ofSeconds(8);
    private static final Duration POLL = Duration.ofMillis(10);

    private final DataFolder folder;
    private final Holder self;
    private final Supplier<Courier> couriers;
    private final Ticker ticker;
    private volatile @Nullable FolderLock lock;
    private volatile @Nullable Courier courier;
    private volatile @Nullable Trouble trouble;
    private long restartDueNs = System.nanoTime();

    /** Refuses a folder whose present holder would send this command's runs to the wrong place. */
    public FolderDelivery(DataFolder folder, String destination, Supplier<Courier> couriers) {
        this.folder = folder;
        this.self = new Holder(destination, false);
        this.couriers = couriers;
        this.lock = FolderLock.tryAcquire(folder, self).orElse(null);
        if (lock == null) {
            FolderLock.holder(folder).ifPresent(this::checkCompatible);
        }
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
        release();
    }

    private void release() {
        try (FolderLock held = lock) {
            if (held != null && courier != null) {
                courier.close();
            }
        } finally {
            lock = null;
            courier = null;
        }
    }

    private boolean willDo(Holder holder) {
        return holder.destination().equals(self.destination())
                || (holder.serving() && self.destination().equals(Holder.EMBEDDED));
    }

    private void checkCompatible(Holder holder) {
        if (!willDo(holder)) {
            throw new InputException(
                    "the data folder %s is in use by a command that sends to %s, not to %s. Name another with --data."
                            .formatted(folder.root(), holder.destination(), self.destination()));
        }
    }

    private boolean step() {
        long beganNs = System.nanoTime();
        if (beganNs - restartDueNs < 0) {
            return false;
        }
        Optional<String> problem;
        try {
            problem = runCourier();
        } catch (RuntimeException e) {
            LOG.warn("Cannot start delivery", e);
            problem = Optional.of(Problems.reason(e));
            restartDueNs = System.nanoTime() + RESTART_PAUSE.toNanos();
        }
        Trouble earlier = trouble;
        trouble = problem.map(reason -> new Trouble(reason, earlier == null ? beganNs : earlier.sinceNs()))
                .orElse(null);
        return false;
    }

    private Optional<String> runCourier() {
        if (FolderLock.requester(folder).filter(this::willDo).isPresent()) {
            release();
            return Optional.empty();
        }
        if (lock == null) {
            lock = FolderLock.tryAcquire(folder, self).orElse(null);
        }
        if (lock != null && courier == null) {
            courier = couriers.get();
        }
        return courier == null ? Optional.empty() : courier.problem();
    }

    private record Trouble(String reason, long sinceNs) {}
}

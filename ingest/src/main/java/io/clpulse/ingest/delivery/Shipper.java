package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.ProcessLock;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the spools of a folder that are meant for one destination as they grow, and removes each once its run is safe.
 * It claims a spool first, so any number of shippers may share the folder. A backlog goes out one run after another,
 * oldest first. One thread calls {@link #step}.
 */
public final class Shipper implements Courier {
    static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    static final Duration REFUSAL_PAUSE = Duration.ofSeconds(10);
    static final Duration INCARNATION_INTERVAL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Shipper.class);

    private final Path folder;
    private final BiPredicate<Spool, SpoolAddress> wanted;
    private final Destination destination;
    private final Clock clock;
    private final Codec<Event> codec = Codec.events();
    private final Map<Spool, Shipment> shipments = new HashMap<>();
    /** When each spool was last found to be another's. */
    private final Map<Spool, Long> passedOverAtMs = new HashMap<>();

    private final AtomicLong resends = new AtomicLong();
    private final Map<Spool, Setback> refusals = new ConcurrentHashMap<>();
    private final Map<Spool, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();
    private @Nullable String incarnation;
    private long incarnationCheckedAtMs;
    private volatile @Nullable Setback problem;

    public Shipper(Path folder, BiPredicate<Spool, SpoolAddress> wanted, Destination destination, Clock clock) {
        this.folder = folder;
        this.wanted = wanted;
        this.destination = destination;
        this.clock = clock;
    }

    /** Completes once the destination has acknowledged the whole run. */
    public CompletableFuture<Void> acknowledged(String runId) {
        return awaited.computeIfAbsent(new Spool(folder, runId), spool -> new CompletableFuture<>())
                .copy();
    }

    /** Why no spool is getting through at present. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem).map(Setback::reason);
    }

    /** Why one spool cannot be sent. It is kept, and holds up no other. */
    public Optional<String> refusal() {
        return refusals.values().stream().findAny().map(Setback::reason);
    }

    @Override
    public Optional<String> obstacle() {
        return problem().or(this::refusal);
    }

    /** How often a run was sent again from its start. */
    public long resends() {
        return resends.get();
    }

    @Override
    public boolean step() {
        if (isRecent(problem, RETRY_PAUSE)) {
            return false;
        }
        try {
            boolean more = shipAll();
            if (shipments.values().stream().noneMatch(Shipment::isWaiting)) {
                problem = null;
            }
            return more;
        } catch (IOException | RuntimeException e) {
            problem = note(problem, Problems.reason(e), e);
            return false;
        }
    }

    /** Takes the place of {@link #step} while another process sends the folder's spools. */
    public void watch() {
        awaited.keySet().stream().filter(spool -> !spool.exists()).forEach(this::announce);
    }

    /** Call it once the last step is over. */
    @Override
    public void close() {
        keepOnly(Set.of());
    }

    private boolean shipAll() throws IOException {
        List<Spool> spools = Spool.list(folder);
        keepOnly(Set.copyOf(spools));
        watch();
        boolean more = false;
        boolean behindBacklog = false;
        int inFlight = 0;
        for (Spool spool : spools) {
            Shipment shipment = shipments.get(spool);
            if ((behindBacklog && (shipment == null || !shipment.hasBegun()))
                    || isRecent(refusals.get(spool), REFUSAL_PAUSE)) {
                continue;
            }
            try {
                shipment = shipment == null ? take(spool) : shipment;
                if (shipment != null) {
                    more |= ship(spool, shipment);
                    inFlight += shipment.lastBatchesInFlight();
                    behindBacklog |= inFlight >= Shipment.MOST_BATCHES_IN_FLIGHT || shipment.isBacklog();
                }
                refusals.remove(spool);
            } catch (IOException | InputException e) {
                // Another process that shares the folder may have finished with it.
                if (spool.exists()) {
                    String reason = "cannot send %s: %s".formatted(spool.file(), Problems.reason(e));
                    refusals.put(spool, note(refusals.get(spool), reason, e));
                }
            }
        }
        return more;
    }

    private void keepOnly(Set<Spool> spools) {
        shipments.forEach((spool, shipment) -> {
            if (!spools.contains(spool)) {
                shipment.release();
            }
        });
        shipments.keySet().retainAll(spools);
        refusals.keySet().retainAll(spools);
        passedOverAtMs.keySet().retainAll(spools);
    }

    /** Null for a spool that is meant for another destination, or that another shipper has. */
    private @Nullable Shipment take(Spool spool) throws IOException {
        Long earlierMs = passedOverAtMs.get(spool);
        if (earlierMs != null && isRecent(earlierMs, RETRY_PAUSE)) {
            return null;
        }
        passedOverAtMs.put(spool, clock.millis());
        ProcessLock claim = wanted.test(spool, spool.address()) ? spool.claim().orElse(null) : null;
        if (claim == null) {
            return null;
        }
        // It may have been redirected just before the claim.
        if (!wanted.test(spool, SpoolAddress.parse(claim.note()))) {
            claim.close();
            return null;
        }
        Shipment shipment = new Shipment(spool, claim, destination, codec, clock, resends::incrementAndGet);
        shipments.put(spool, shipment);
        return shipment;
    }

    private boolean ship(Spool spool, Shipment shipment) throws IOException {
        if (incarnation == null || !isRecent(incarnationCheckedAtMs, INCARNATION_INTERVAL)) {
            checkIncarnation();
        }
        if (shipment.collect()) {
            problem = null;
        }
        if (shipment.isAcknowledged()) {
            announce(spool);
        }
        if (shipment.isSafe() && checkIncarnation()) {
            shipment.removeSpool();
            return false;
        }
        shipment.inquire();
        return shipment.send();
    }

    private void announce(Spool spool) {
        CompletableFuture<Void> waiter = awaited.remove(spool);
        if (waiter != null) {
            waiter.complete(null);
        }
    }

    /** Returns whether the destination still has what it was sent. If not, everything is sent again. */
    private boolean checkIncarnation() {
        String current = destination.incarnation();
        boolean same = incarnation == null || incarnation.equals(current);
        incarnation = current;
        incarnationCheckedAtMs = clock.millis();
        if (!same) {
            shipments.values().forEach(shipment -> shipment.resend("the events topic was recreated"));
        }
        return same;
    }

    private Setback note(@Nullable Setback earlier, String reason, Exception failure) {
        if (earlier == null || !earlier.reason().equals(reason)) {
            LOG.warn("Delivery is held up: {}", reason, failure);
        }
        return new Setback(reason, clock.millis());
    }

    private boolean isRecent(@Nullable Setback setback, Duration within) {
        return setback != null && isRecent(setback.atMs(), within);
    }

    private boolean isRecent(long atMs, Duration within) {
        return Math.abs(clock.millis() - atMs) < within.toMillis();
    }

    private record Setback(String reason, long atMs) {}
}

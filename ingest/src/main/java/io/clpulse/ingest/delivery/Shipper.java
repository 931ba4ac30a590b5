package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Spool;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends every spool in a folder as it grows, and removes it once its run is safe. A backlog goes out one run after
 * another, oldest first. One thread calls {@link #step}.
 */
public final class Shipper {
    static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    static final Duration REFUSAL_PAUSE = Duration.ofSeconds(10);
    static final Duration INCARNATION_INTERVAL = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Shipper.class);

    private final Path folder;
    private final Destination destination;
    private final Clock clock;
    private final Codec<Event> codec = Codec.events();
    private final Map<Spool, Shipment> shipments = new HashMap<>();
    private final Map<Spool, Setback> refusals = new ConcurrentHashMap<>();
    private final Map<Spool, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();
    private @Nullable String incarnation;
    private long incarnationCheckedAtMs;
    private volatile @Nullable Setback problem;

    public Shipper(Path folder, Destination destination, Clock clock) {
        this.folder = folder;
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

    /** Does what can be done now, and returns whether there is more. */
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

    private boolean shipAll() throws IOException {
        List<Spool> spools = Spool.list(folder);
        Set<Spool> present = Set.copyOf(spools);
        shipments.keySet().retainAll(present);
        refusals.keySet().retainAll(present);
        watch();
        if (!spools.isEmpty() && (incarnation == null || !isRecent(incarnationCheckedAtMs, INCARNATION_INTERVAL))) {
            checkIncarnation();
        }
        boolean more = false;
        boolean behindBacklog = false;
        int inFlight = 0;
        for (Spool spool : spools) {
            Shipment shipment = shipments.computeIfAbsent(spool, key -> new Shipment(key, destination, codec, clock));
            if ((behindBacklog && !shipment.hasBegun()) || isRecent(refusals.get(spool), REFUSAL_PAUSE)) {
                continue;
            }
            try {
                more |= ship(spool, shipment);
                inFlight += shipment.lastBatchesInFlight();
                behindBacklog |= inFlight >= Shipment.MOST_BATCHES_IN_FLIGHT || shipment.isBacklog();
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

    private boolean ship(Spool spool, Shipment shipment) throws IOException {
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
            LOG.warn("The events topic was recreated; sending {} spools again", shipments.size());
            shipments.values().forEach(Shipment::rewind);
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

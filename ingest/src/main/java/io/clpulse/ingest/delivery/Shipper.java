package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends every spool in a folder as it grows, and removes it once its run is safe. One thread calls {@link #step}. */
public final class Shipper {
    private static final Logger LOG = LoggerFactory.getLogger(Shipper.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration IDENTITY_INTERVAL = Duration.ofSeconds(5);

    private final Path folder;
    private final Destination destination;
    private final Clock clock;
    private final Codec<Event> codec = Codec.events();
    private final Map<Spool, Shipment> shipments = new HashMap<>();
    private final Map<Spool, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();
    private @Nullable String identity;
    private long identityDueMs;
    private long retryDueMs;
    private volatile @Nullable String problem;

    public Shipper(Path folder, Destination destination, Clock clock) {
        this.folder = folder;
        this.destination = destination;
        this.clock = clock;
    }

    /** Completes once the destination has acknowledged the whole run. */
    public CompletableFuture<Void> acknowledged(String runId) {
        return awaited.computeIfAbsent(new Spool(folder, runId), spool -> new CompletableFuture<>());
    }

    /** Why spools are not getting through at present. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Does what can be done now, and returns whether there is more. */
    public boolean step() {
        if (clock.millis() < retryDueMs) {
            return false;
        }
        try {
            boolean sent = shipAll();
            if (!sent && shipments.values().stream().noneMatch(Shipment::isWaiting)) {
                problem = null;
            }
            return sent;
        } catch (IOException | RuntimeException e) {
            String reason = Problems.reason(e);
            if (!reason.equals(problem)) {
                LOG.warn("Cannot send spools: {}", reason, e);
            }
            problem = reason;
            retryDueMs = clock.millis() + RETRY_PAUSE.toMillis();
            return false;
        }
    }

    /** Takes the place of {@link #step} while another process sends the folder's spools. */
    public void watch() {
        awaited.keySet().stream().filter(spool -> !spool.exists()).forEach(this::announce);
    }

    private boolean shipAll() throws IOException {
        List<Spool> spools = Spool.list(folder);
        Set<Spool> present = new HashSet<>(spools);
        shipments.keySet().retainAll(present);
        watch();
        if (!spools.isEmpty() && clock.millis() >= identityDueMs) {
            checkIdentity();
        }
        boolean sent = false;
        for (Spool spool : spools) {
            try {
                sent |= ship(spool);
            } catch (IOException e) {
                // Another process that shares the folder may have finished with it.
                if (spool.exists()) {
                    throw e;
                }
            }
        }
        return sent;
    }

    private boolean ship(Spool spool) throws IOException {
        Shipment shipment = shipments.computeIfAbsent(spool, key -> new Shipment(key, destination, codec, clock));
        boolean sent = shipment.advance();
        if (shipment.isAcknowledged()) {
            announce(spool);
        }
        if (shipment.isSafe() && checkIdentity()) {
            shipment.removeSpool();
        }
        return sent;
    }

    private void announce(Spool spool) {
        CompletableFuture<Void> waiter = awaited.remove(spool);
        if (waiter != null) {
            waiter.complete(null);
        }
    }

    /** Returns whether the destination still has what it was sent. If not, everything is sent again. */
    private boolean checkIdentity() {
        String current = destination.identity();
        boolean same = identity == null || identity.equals(current);
        identity = current;
        identityDueMs = clock.millis() + IDENTITY_INTERVAL.toMillis();
        if (!same) {
            LOG.warn("The events topic was recreated; sending {} spools again", shipments.size());
            shipments.values().forEach(Shipment::rewind);
        }
        return same;
    }
}

package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.FolderDelivery;
import io.clpulse.ingest.delivery.FolderLock;
import io.clpulse.ingest.delivery.FolderLock.Holder;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Spools runs in the data folder, and sees them off together with those that earlier commands left there. */
final class SpooledDelivery implements Delivery {
    private final DataFolder folder;
    private final Route route;
    private final Duration patience;
    private final Publisher publisher;
    private final List<Spool> leftovers = new ArrayList<>();
    private @Nullable FolderDelivery delivery;
    private boolean late;
    private boolean unanswered;

    SpooledDelivery(DataFolder folder, Route route, Duration patience) {
        this.folder = folder;
        this.route = route;
        this.patience = patience;
        try {
            for (Spool spool : Spool.list(folder.spools())) {
                if (!spool.hasWriter()) {
                    leftovers.add(spool);
                }
            }
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.spools(), e);
        }
        this.publisher = Publisher.spooling(folder.spools(), Clock.systemUTC());
    }

    /** The runs that earlier commands left unsent. */
    List<String> leftovers() {
        return leftovers.stream().map(Spool::runId).toList();
    }

    /** Lets their evidence go with them. */
    void sendEvidenceOfLeftovers() {
        try {
            for (Spool spool : leftovers) {
                spool.sendEvidence();
            }
        } catch (IOException e) {
            throw Problems.cannotWrite(folder.spools(), e);
        }
    }

    @Override
    public Publisher publisher() {
        if (!late) {
            started();
        }
        return publisher;
    }

    /** Not in a folder that may be sending elsewhere, which must be refused before there is a spool to take. */
    @Override
    public void startLate() {
        late = route.destination().equals(Holder.EMBEDDED)
                && FolderLock.holder(folder).stream()
                        .allMatch(holder -> holder.destination().equals(Holder.EMBEDDED));
    }

    @Override
    public String await(List<String> runIds) {
        List<Spool> spools = new ArrayList<>(leftovers);
        runIds.forEach(runId -> spools.add(new Spool(folder.spools(), runId)));
        started().await(spools, patience);
        return route.place(runIds.get(0));
    }

    @Override
    public Reruns reruns(List<Summary> parts) {
        return route.reruns(parts);
    }

    @Override
    public void forEachMark(String runId, long lastSeq, Consumer<MarkedFailure> action) {
        route.forEachMark(runId, lastSeq, patience, action);
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, boolean needed) {
        return route.receipt(runId, lastSeq, needed ? patience : Duration.ZERO);
    }

    @Override
    public Map<String, Duration> durations(Lane lane) {
        return askAboutThePast(() -> Optional.of(route.durations(lane))).orElse(Map.of());
    }

    @Override
    public Optional<IngestedRun> ingested(String fingerprint) {
        return askAboutThePast(() -> route.ingested(fingerprint));
    }

    @Override
    public Optional<Receipt> recall(String runId) {
        return askAboutThePast(() -> route.recall(runId));
    }

    @Override
    public synchronized void close() {
        try (route) {
            publisher.close();
            if (delivery != null) {
                delivery.close();
            }
        }
    }

    /** A route that does not answer is not asked again. The files are spooled for it, and delivery reports why. */
    private <T> Optional<T> askAboutThePast(Supplier<Optional<T>> question) {
        try {
            return unanswered ? Optional.empty() : question.get();
        } catch (EnvironmentException e) {
            unanswered = true;
            return Optional.empty();
        }
    }

    private synchronized FolderDelivery started() {
        if (delivery == null) {
            delivery = new FolderDelivery(folder, route.destination(), () -> route.startCourier(folder));
        }
        return delivery;
    }
}

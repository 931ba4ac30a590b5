package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Destination;
import io.clpulse.ingest.delivery.Handover;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.delivery.Shipper;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Spools runs in the data folder under one address, and sees them off with those that earlier commands left for it. */
abstract class SpooledDelivery implements Delivery {
    final DataFolder folder;
    final Duration patience;

    private final SpoolAddress address;
    private final Set<Spool> spools = ConcurrentHashMap.newKeySet();
    private @Nullable Publisher publisher;
    private @Nullable Handover handover;
    private boolean unanswered;

    SpooledDelivery(DataFolder folder, SpoolAddress address, Duration patience) {
        this.folder = folder;
        this.address = address;
        this.patience = patience;
    }

    abstract Courier newCourier();

    /** Says where a run is once its spool is gone. */
    abstract String place(String runId);

    /** Called before the first run opens. */
    void prepare() {
        started();
    }

    /** Takes on spools that earlier commands left. */
    final void adopt(Collection<Spool> leftovers) {
        spools.addAll(leftovers);
    }

    @Override
    public final synchronized Publisher publisher() {
        if (publisher == null) {
            prepare();
            publisher = Publisher.spooling(folder.spools(), Clock.systemUTC(), address, spools::add);
        }
        return publisher;
    }

    @Override
    public final String await(List<String> runIds) {
        started().await(List.copyOf(spools), patience);
        return place(runIds.get(0));
    }

    @Override
    public synchronized void close() {
        if (publisher != null) {
            publisher.close();
        }
        if (handover != null) {
            handover.close();
        }
    }

    /** It leaves the runs of other commands to them, since this one may end in the middle of those. */
    final Shipper shipperTo(Destination destination) {
        return new Shipper(
                folder.spools(),
                (spool, to) -> spools.contains(spool) && address.takes(to),
                destination,
                Clock.systemUTC());
    }

    /** What does not answer is not asked again. The files are spooled for it, and delivery reports why. */
    final <T> Optional<T> askAboutThePast(Supplier<Optional<T>> question) {
        try {
            return unanswered ? Optional.empty() : question.get();
        } catch (EnvironmentException e) {
            unanswered = true;
            return Optional.empty();
        }
    }

    /** For marks that come after an offset, a page at a time. */
    static void forEachInPages(LongFunction<List<MarkedFailure>> pages, Consumer<MarkedFailure> action) {
        long offset = 0;
        for (List<MarkedFailure> page = pages.apply(0); !page.isEmpty(); page = pages.apply(offset)) {
            page.forEach(action);
            offset += page.size();
        }
    }

    private synchronized Handover started() {
        if (handover == null) {
            handover = new Handover(folder, newCourier());
        }
        return handover;
    }
}

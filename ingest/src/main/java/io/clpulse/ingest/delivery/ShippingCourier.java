package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Ticker;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;

/** Sends a folder's spools to a pipeline that runs elsewhere. */
public final class ShippingCourier implements Courier {
    private final Shipper shipper;
    private final Ticker ticker;

    public ShippingCourier(Path spoolFolder, Destination destination) {
        shipper = new Shipper(spoolFolder, destination, Clock.systemUTC());
        ticker = Ticker.start("shipper", shipper::step);
    }

    @Override
    public Optional<String> problem() {
        return shipper.problem().or(shipper::refusal);
    }

    @Override
    public void close() {
        ticker.close();
    }
}

package io.clpulse.cli.delivery;

import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.delivery.ShippingCourier;
import java.time.Duration;
import java.util.Optional;

/** Through a server's HTTP API. A spool goes once the server has judged and archived its run. */
record ServerRoute(ServerDestination server) implements Route {
    @Override
    public String destination() {
        return server.identity();
    }

    @Override
    public Courier startCourier(DataFolder folder) {
        return new ShippingCourier(folder.spools(), server);
    }

    @Override
    public String place(String runId) {
        return "Stored by " + server.identity();
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, Duration patience) {
        return server.receipt(runId, lastSeq);
    }

    @Override
    public Optional<IngestedRun> ingested(String fingerprint) {
        return server.runWith(fingerprint);
    }

    @Override
    public Optional<Receipt> recall(String runId) {
        return server.receipt(runId, 0);
    }
}

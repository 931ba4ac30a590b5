package io.clpulse.cli.delivery;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.server.pipeline.CommandPipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.pipeline.Receipts;
import java.time.Duration;
import java.util.Optional;

/** Through the data folder's own pipeline, which this process starts unless another has. */
final class PipelineRoute implements Route {
    private final PipelineSettings settings;
    private final Receipts receipts;
    /** For a cluster that turns out to have servers of its own. */
    private final Optional<KafkaRoute> cluster;

    PipelineRoute(DataFolder folder, Optional<KafkaSettings> kafka, ConfigFile config) {
        this.settings = PipelineSettings.whole(folder, kafka, config.notifications(Terminal::warn));
        this.receipts = new Receipts(folder.archive());
        this.cluster = kafka.map(KafkaRoute::new);
        Logging.echoDeliveryWarnings();
    }

    @Override
    public String destination() {
        return settings.destination();
    }

    @Override
    public Courier startCourier(DataFolder folder) {
        return new CommandPipeline(settings);
    }

    @Override
    public String place(String runId) {
        return cluster.filter(route -> recall(runId).isEmpty())
                .map(route -> route.place(runId))
                .orElse("Stored in " + settings.folder().archive());
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, Duration patience) {
        return receipts.find(runId, lastSeq)
                .or(() -> cluster.flatMap(route -> route.receipt(runId, lastSeq, patience)));
    }

    @Override
    public Optional<Receipt> recall(String runId) {
        return receipts.find(runId, 0);
    }

    @Override
    public void close() {
        receipts.close();
        cluster.ifPresent(KafkaRoute::close);
    }
}

package io.clpulse.cli.delivery;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.KafkaOptions;
import io.clpulse.cli.process.Installation;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.problem.InputException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command's runs go. */
public final class DeliveryOptions {
    @Mixin
    DataOptions data;

    @Mixin
    KafkaOptions kafka;

    @Option(names = "--server", paramLabel = "URL", description = "A clpulse server to send the results to.")
    @Nullable
    URI server;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "That server's write token. CLPULSE_TOKEN keeps it out of the process list.")
    @Nullable
    String token;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the results to be stored. Default: 600.")
    int waitSeconds = 600;

    @Option(
            names = "--send-evidence",
            description =
                    "Let kernel sources, build options and logs, values and reproducers go to --server or --kafka.")
    boolean sendEvidence;

    public boolean sendsEvidence() {
        return sendEvidence;
    }

    public Delivery open(ConfigFile config) {
        return spooled(config);
    }

    public Path dataFolder() {
        return data.folder().root();
    }

    SpooledDelivery spooled(ConfigFile config) {
        Optional<KafkaSettings> cluster = kafka.settings();
        if (waitSeconds < 1) {
            throw new InputException("--wait takes a positive number of seconds, not " + waitSeconds + ".");
        }
        Route route;
        if (server != null) {
            if (cluster.isPresent()) {
                throw new InputException("--server and --kafka both say where results go. Give one of them.");
            }
            route = new ServerRoute(new ServerDestination(server, token));
        } else if (Installation.hasServer()) {
            route = new PipelineRoute(data.folder(), cluster, config);
        } else {
            route = new KafkaRoute(cluster.orElseThrow(() -> new InputException(
                    "the slim executor has no broker of its own. Give --kafka, --server or --out.")));
        }
        return new SpooledDelivery(data.prepared(), route, Duration.ofSeconds(waitSeconds));
    }
}

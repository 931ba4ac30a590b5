package io.clpulse.cli.delivery;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.KafkaOptions;
import io.clpulse.cli.process.Installation;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.ingest.delivery.WaitingSpools;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.publish.SpoolAddress;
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

    /** It also takes what earlier commands left for the same place, and says what waits for others. */
    public Delivery open(ConfigFile config) {
        SpoolAddress address = address();
        SpooledDelivery delivery = to(address, true, config);
        WaitingSpools waiting = WaitingSpools.in(data.folder().spools());
        delivery.adopt(waiting.takenBy(address));
        waiting.notTakenBy(address::takes)
                .forEach((other, runs) -> Terminal.warn("%s in %s. Send what waits with 'clpulse flush'."
                        .formatted(
                                WaitingSpools.describe(runs, other),
                                data.folder().spools())));
        return delivery;
    }

    /** Where people can see the runs, if that is known. */
    public Optional<URI> page(ConfigFile config) {
        return config.pageUrl()
                .or(() -> server == null
                        ? ServedPage.of(data.folder())
                        : Optional.of(URI.create(address().place())));
    }

    public Path dataFolder() {
        return data.folder().root();
    }

    /** Where the options say. It refuses options that are wrong. */
    SpoolAddress address() {
        Optional<KafkaSettings> cluster = kafka.settings();
        if (waitSeconds < 1) {
            throw new InputException("--wait takes a positive number of seconds, not " + waitSeconds + ".");
        }
        if (server == null) {
            return cluster.map(KafkaSettings::address).orElse(SpoolAddress.LOCAL);
        }
        if (cluster.isPresent()) {
            throw new InputException("--server and --kafka both say where results go. Give one of them.");
        }
        return new ServerDestination(server, token).address();
    }

    /** Only the cluster that the options name gets their client properties, and only a trusted server the token. */
    SpooledDelivery to(SpoolAddress address, boolean trusted, ConfigFile config) {
        Duration patience = Duration.ofSeconds(waitSeconds);
        return switch (address.kind()) {
            case SERVER ->
                new ServerDelivery(
                        data.prepared(),
                        new ServerDestination(URI.create(address.place()), trusted ? token : null),
                        patience);
            case KAFKA -> {
                KafkaSettings cluster = kafka.settings()
                        .filter(named -> named.address().isSameAs(address))
                        .orElseGet(() -> KafkaSettings.of(address.place(), KafkaSettings.DEFAULT_PARTITIONS));
                yield Installation.hasServer()
                        ? PipelineDelivery.open(data.prepared(), Optional.of(cluster), config, patience)
                        : new KafkaDelivery(data.prepared(), cluster, patience);
            }
            case LOCAL -> {
                if (!Installation.hasServer()) {
                    throw new InputException(
                            "the slim executor has no broker of its own. Give --kafka, --server or --out.");
                }
                yield PipelineDelivery.open(data.prepared(), Optional.empty(), config, patience);
            }
            case NONE, UNKNOWN -> throw new InputException("say where to with --server, --kafka or --local.");
        };
    }
}

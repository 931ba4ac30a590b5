package io.clpulse.cli.serve;

import io.clpulse.cli.archive.IcebergOptions;
import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.KafkaOptions;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.pipeline.PruningAges;
import io.clpulse.server.pipeline.Role;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What a server runs, and on which cluster. */
final class PipelineOptions {
    /** Publishers resend a run after 20 s of silence, which is what corrects one that was judged lost. */
    private static final int SHORTEST_LOST_AFTER_SECONDS = 30;

    @Mixin
    DataOptions data;

    @Mixin
    KafkaOptions kafka;

    @Mixin
    IcebergOptions iceberg;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            split = ",",
            description = "Any of web, processor, archiver and notifier. Default: all. Fewer need --kafka.")
    @Nullable
    Set<Role> roles;

    @Option(names = "--partitions", paramLabel = "N", description = "Of each topic that --kafka lacks. Default: 6.")
    int partitions = KafkaSettings.DEFAULT_PARTITIONS;

    @Option(
            names = "--replication",
            paramLabel = "N",
            description = "Copies of each such topic. Default: 3, or the number of brokers if that is less.")
    @Nullable
    Short replication;

    @Option(names = "--retention", paramLabel = "DAYS", description = "Of each such topic. Default: 7.")
    int retentionDays = (int) KafkaSettings.DEFAULT_RETENTION.toDays();

    @Option(
            names = "--prune-after",
            paramLabel = "[TABLE=]AGE",
            split = ",",
            description = "Prune the archive daily, as in 90d,verdicts=365d,branch_runs=30d. An age alone is that of"
                    + " launches and evidence. Default: never.")
    @Nullable
    List<String> pruneAfter;

    @Option(
            names = "--lost-after",
            paramLabel = "SECONDS",
            description = "How long a run may be silent before it counts as lost. Default: 90; at least 30.")
    long lostAfterSeconds = PipelineSettings.DEFAULT_LOST_AFTER.toSeconds();

    PipelineSettings settings(NotifyConfig notifications) {
        atLeast(1, partitions, "--partitions");
        atLeast(1, replication == null ? 1 : replication, "--replication");
        atLeast(1, retentionDays, "--retention");
        atLeast(SHORTEST_LOST_AFTER_SECONDS, lostAfterSeconds, "--lost-after");
        Optional<KafkaSettings> cluster =
                kafka.settings(partitions, Optional.ofNullable(replication), Duration.ofDays(retentionDays));
        if (replication != null && replication == 2) {
            Terminal.warn("--replication 2 gives a topic two copies. " + KafkaSettings.TWO_COPIES);
        }
        Set<Role> chosen = roles == null ? EnumSet.allOf(Role.class) : roles;
        if (cluster.isEmpty() && !chosen.containsAll(Set.of(Role.PROCESSOR, Role.ARCHIVER))) {
            throw new InputException(
                    "no other process can use the embedded broker. Add processor and archiver to --role, or give --kafka.");
        }
        IcebergSettings tables = iceberg.settings();
        return new PipelineSettings(
                        data.prepared(), cluster, chosen, Duration.ofSeconds(lostAfterSeconds), notifications)
                .with(tables);
    }

    PruningAges pruningAges() {
        return PruningAges.parse(pruneAfter == null ? List.of() : pruneAfter);
    }

    private static void atLeast(long least, long value, String option) {
        if (value < least) {
            throw new InputException("%s must be at least %d, not %d.".formatted(option, least, value));
        }
    }
}

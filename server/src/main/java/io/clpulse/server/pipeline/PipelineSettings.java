package io.clpulse.server.pipeline;

import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.run.LabelRules;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * What one process runs.
 *
 * @param kafka empty for the embedded broker
 * @param lostAfter how long a run may be silent before it counts as lost
 */
public record PipelineSettings(
        DataFolder folder,
        Optional<KafkaSettings> kafka,
        Set<Role> roles,
        Duration lostAfter,
        NotifyConfig notifications,
        LabelRules labelRules,
        IcebergSettings iceberg) {
    public static final Duration DEFAULT_LOST_AFTER = Duration.ofSeconds(90);

    public PipelineSettings {
        roles = Set.copyOf(roles);
    }

    /** With the default main branches, no aliases, and no new Iceberg tables. */
    public PipelineSettings(
            DataFolder folder,
            Optional<KafkaSettings> kafka,
            Set<Role> roles,
            Duration lostAfter,
            NotifyConfig notifications) {
        this(folder, kafka, roles, lostAfter, notifications, LabelRules.DEFAULT, IcebergSettings.EXISTING);
    }

    public PipelineSettings with(LabelRules rules) {
        return new PipelineSettings(folder, kafka, roles, lostAfter, notifications, rules, iceberg);
    }

    public PipelineSettings with(IcebergSettings tables) {
        return new PipelineSettings(folder, kafka, roles, lostAfter, notifications, labelRules, tables);
    }

    /** Every role. */
    public static PipelineSettings whole(DataFolder folder, Optional<KafkaSettings> kafka, NotifyConfig notifications) {
        return new PipelineSettings(folder, kafka, EnumSet.allOf(Role.class), DEFAULT_LOST_AFTER, notifications);
    }

    /** Of the spools that are written for this pipeline. */
    public SpoolAddress address() {
        return kafka.map(KafkaSettings::address).orElse(SpoolAddress.LOCAL);
    }
}

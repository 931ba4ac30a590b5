package io.clpulse.cli.setup;

import io.clpulse.ingest.kafka.ClusterSurvey;
import io.clpulse.ingest.kafka.KafkaRight;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.kafka.MissingRightException;
import java.util.List;

/** Whether a cluster answers, and would let this login send runs and gate on them. It changes nothing there. */
final class ClusterCheck {
    private ClusterCheck() {}

    static Checkup of(KafkaSettings cluster) {
        try (ClusterSurvey survey = new ClusterSurvey(cluster)) {
            String found = "%s answers; brokers: %d".formatted(cluster.bootstrapServers(), survey.countBrokers());
            survey.obstacleTo(KafkaRight.PUBLISH).ifPresent(right -> {
                throw new MissingRightException(cluster, List.of(right));
            });
            return Checkup.ok(survey.obstacleTo(KafkaRight.GATE)
                    .map(right -> "%s; this login may send runs, but --fail-on needs %s".formatted(found, right))
                    .orElse(found));
        }
    }
}

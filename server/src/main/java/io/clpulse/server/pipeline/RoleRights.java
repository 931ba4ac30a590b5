package io.clpulse.server.pipeline;

import io.clpulse.ingest.kafka.KafkaRight;
import io.clpulse.schemas.Topic;
import java.util.ArrayList;
import java.util.List;

/** The rights without which a process's roles cannot work. docs/kafka.md grants them. */
final class RoleRights {
    private RoleRights() {}

    static List<KafkaRight> of(PipelineSettings settings, String groupPrefix) {
        List<KafkaRight> rights = new ArrayList<>();
        if (settings.roles().contains(Role.PROCESSOR)) {
            rights.addAll(List.of(
                    KafkaRight.read(Topic.EVENTS),
                    KafkaRight.read(Topic.SUMMARIES),
                    KafkaRight.write(Topic.SUMMARIES),
                    KafkaRight.write(Topic.ALERTS),
                    KafkaRight.readGroup(groupPrefix + Stages.RUNS),
                    KafkaRight.readGroup(groupPrefix + Stages.HISTORY)));
        }
        for (Topic topic : Topic.values()) {
            if (settings.roles().contains(Role.ARCHIVER)) {
                rights.add(KafkaRight.read(topic));
                rights.add(KafkaRight.readGroup(groupPrefix + Stages.archiverOf(topic)));
            }
            if (settings.roles().contains(Role.WEB)) {
                rights.add(KafkaRight.read(topic));
            }
        }
        if (settings.roles().contains(Role.WEB)) {
            rights.add(KafkaRight.PUBLISH);
        }
        if (Stages.notifies(settings)) {
            rights.add(KafkaRight.read(Topic.ALERTS));
            rights.add(KafkaRight.readGroup(groupPrefix + Stages.NOTIFIER));
        }
        for (Topic topic : Topic.values()) {
            // Every other right on a topic includes this one.
            if (rights.stream().noneMatch(right -> right.name().equals(topic.topicName()))) {
                rights.add(KafkaRight.describe(topic));
            }
        }
        return rights.stream().distinct().toList();
    }
}

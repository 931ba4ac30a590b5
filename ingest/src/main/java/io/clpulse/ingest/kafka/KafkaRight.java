package io.clpulse.ingest.kafka;

import io.clpulse.schemas.Topic;
import java.util.Locale;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** What one of Kafka's ACLs allows: an operation on a topic or on a consumer group. */
public record KafkaRight(AclOperation operation, ResourceType type, String name) {
    /** All that an executor needs. */
    public static final KafkaRight PUBLISH = write(Topic.EVENTS);

    /** What an executor needs to learn how its runs were judged. */
    public static final KafkaRight GATE = read(Topic.ALERTS);

    public static KafkaRight describe(Topic topic) {
        return onTopic(AclOperation.DESCRIBE, topic.topicName());
    }

    public static KafkaRight read(Topic topic) {
        return onTopic(AclOperation.READ, topic.topicName());
    }

    public static KafkaRight write(Topic topic) {
        return onTopic(AclOperation.WRITE, topic.topicName());
    }

    public static KafkaRight readGroup(String group) {
        return new KafkaRight(AclOperation.READ, ResourceType.GROUP, group);
    }

    static KafkaRight onTopic(AclOperation operation, String topic) {
        return new KafkaRight(operation, ResourceType.TOPIC, topic);
    }

    /** In the words of {@code kafka-acls}, as in "Write on topic clpulse.events". */
    @Override
    public String toString() {
        String verb = operation.name();
        return "%c%s on %s %s"
                .formatted(
                        verb.charAt(0),
                        verb.substring(1).toLowerCase(Locale.ROOT),
                        type.name().toLowerCase(Locale.ROOT),
                        name);
    }
}

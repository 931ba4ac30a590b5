package io.clpulse.server.web.live;

import io.clpulse.ingest.kafka.Topics;
import io.clpulse.schemas.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * Every partition that is followed, events first.
 *
 * @param epoch differs once a topic has been recreated, after which earlier offsets mean nothing
 */
record FollowedPartitions(int epoch, List<Slot> slots) {
    record Slot(Topic topic, int partition) {
        TopicPartition inKafka() {
            return new TopicPartition(topic.topicName(), partition);
        }
    }

    FollowedPartitions {
        slots = List.copyOf(slots);
    }

    static FollowedPartitions of(Topics topics) {
        int epoch = 0;
        List<Slot> slots = new ArrayList<>();
        for (Topic topic : Topic.values()) {
            TopicDescription description = topics.describe(topic);
            epoch = 31 * epoch + description.topicId().toString().hashCode();
            IntStream.range(0, description.partitions().size())
                    .forEach(partition -> slots.add(new Slot(topic, partition)));
        }
        return new FollowedPartitions(epoch, slots);
    }

    List<TopicPartition> inKafka() {
        return slots.stream().map(Slot::inKafka).toList();
    }
}

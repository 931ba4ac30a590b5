package io.clpulse.processors.kafka;

import io.clpulse.schemas.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.Uuid;

/** A topic of one partition, behind Kafka's own stand-in for a consumer. Commits outlast a consumer. */
final class FakeCluster implements Cluster {
    static final TopicPartition PARTITION = new TopicPartition(Topic.EVENTS.topicName(), 0);

    final Map<TopicPartition, OffsetAndMetadata> commits = new ConcurrentHashMap<>();
    volatile long records;
    volatile boolean shared;
    volatile Duration latestWait = Duration.ZERO;
    volatile Uuid topicId = Uuid.randomUuid();

    @Override
    public Consumer<byte[], byte[]> newConsumer(String stage) {
        MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("none") {
            @Override
            public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                latestWait = timeout;
                updateEndOffsets(Map.of(PARTITION, records));
                if (assignment().contains(PARTITION) && !paused().contains(PARTITION)) {
                    LongStream.range(position(PARTITION), records)
                            .forEach(offset ->
                                    addRecord(new ConsumerRecord<>(PARTITION.topic(), 0, offset, null, new byte[0])));
                }
                return super.poll(timeout);
            }

            @Override
            public synchronized Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
                return Map.copyOf(commits);
            }

            @Override
            public synchronized void commitAsync(
                    Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback callback) {
                commits.putAll(offsets);
                super.commitAsync(offsets, callback);
            }
        };
        consumer.updateBeginningOffsets(Map.of(PARTITION, 0L));
        consumer.updateEndOffsets(Map.of(PARTITION, records));
        return consumer;
    }

    @Override
    public boolean isShared() {
        return shared;
    }

    @Override
    public Producer<byte[], byte[]> producer() {
        return new MockProducer<>();
    }

    @Override
    public TopicDescription describe(Topic topic) {
        List<TopicPartitionInfo> partitions = List.of(new TopicPartitionInfo(0, Node.noNode(), List.of(), List.of()));
        return new TopicDescription(topic.topicName(), false, partitions, Set.of(), topicId);
    }

    @Override
    public String explain(RuntimeException failure) {
        return failure.getMessage();
    }
}

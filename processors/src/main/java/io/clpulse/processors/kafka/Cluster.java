package io.clpulse.processors.kafka;

import io.clpulse.schemas.Topic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/** Kafka, as a stage needs it. */
public interface Cluster {
    /** A consumer that keeps this stage's offsets. The caller closes it. */
    Consumer<byte[], byte[]> newConsumer(String stage);

    /** Whether other processes may run the same stages, so that partitions come from a consumer group. */
    boolean isShared();

    Producer<byte[], byte[]> producer();

    /** Throws while the cluster cannot be reached. */
    TopicDescription describe(Topic topic);

    /** Puts a stage's failure into words. For a denial it names the right that is missing. */
    String explain(RuntimeException failure);
}

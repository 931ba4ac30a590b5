package io.clpulse.processors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.processors.stream.Outbox;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends one record at a time and waits for its acknowledgement. Stages send few, large records, and so a record can
 * never overtake one that failed: a closing summary or judgement proves that all before it is in the topic.
 */
final class KafkaOutbox implements Outbox {
    private final Producer<byte[], byte[]> producer;

    KafkaOutbox(Producer<byte[], byte[]> producer) {
        this.producer = producer;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes the answer.
    public void send(Topic topic, String key, byte[] value) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        producer.send(new ProducerRecord<>(topic.topicName(), key.getBytes(UTF_8), value), (metadata, failure) -> {
            if (failure == null) {
                answer.complete(null);
            } else {
                answer.completeExceptionally(failure);
            }
        });
        try {
            answer.join();
        } catch (CompletionException e) {
            throw new EnvironmentException(
                    "cannot write to %s: %s".formatted(topic.topicName(), Problems.reason(e)), e);
        }
    }
}

package io.clpulse.ingest.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.schemas.Topic;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The events topic. */
public final class KafkaDestination implements Destination {
    private final KafkaAccess kafka;
    private final BiPredicate<String, Long> safety;
    private final boolean embedded;

    /** The safety test is given a run's id and last seq, once Kafka has acknowledged all of it. */
    public KafkaDestination(KafkaAccess kafka, BiPredicate<String, Long> safety, boolean embedded) {
        this.embedded = embedded;
        this.kafka = kafka;
        this.safety = safety;
    }

    /** Takes a run as safe once the cluster's replicas have it. */
    public static KafkaDestination replicated(KafkaAccess kafka) {
        return new KafkaDestination(kafka, (runId, lastSeq) -> true, false);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes each answer.
    public CompletableFuture<Void> send(String runId, List<byte[]> events) {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        AtomicInteger unanswered = new AtomicInteger(events.size());
        Callback callback = (metadata, failure) -> {
            if (failure != null && !answer.isDone()) {
                answer.completeExceptionally(KafkaAccess.unreachable(kafka.settings(), failure));
            } else if (unanswered.decrementAndGet() == 0) {
                answer.complete(null);
            }
        };
        byte[] key = runId.getBytes(UTF_8);
        for (int index = 0; index < events.size() && !answer.isDone(); index++) {
            kafka.producer().send(new ProducerRecord<>(Topic.EVENTS.topicName(), key, events.get(index)), callback);
        }
        return answer;
    }

    @Override
    public String incarnation() {
        return kafka.topics().describe(Topic.EVENTS).topicId().toString();
    }

    @Override
    public boolean isSafe(String runId, long lastSeq) {
        return safety.test(runId, lastSeq);
    }

    @Override
    public boolean isLocal() {
        return embedded;
    }
}

package io.clpulse.ingest.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.delivery.Destination;
import io.clpulse.schemas.Topic;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** The events topic. It takes a run as safe once the cluster's replicas have it. */
public final class KafkaDestination implements Destination {
    private final Supplier<KafkaAccess> connection;

    /** The connection is asked for at each use, so it can be made late. */
    public KafkaDestination(Supplier<KafkaAccess> connection) {
        this.connection = connection;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes each answer.
    public CompletableFuture<Void> send(String runId, List<byte[]> events) {
        KafkaAccess kafka = connection.get();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        AtomicInteger unanswered = new AtomicInteger(events.size());
        Callback callback = (metadata, failure) -> {
            if (failure != null && !answer.isDone()) {
                answer.completeExceptionally(
                        failure instanceof TopicAuthorizationException
                                ? new MissingRightException(kafka.settings(), List.of(KafkaRight.PUBLISH))
                                : KafkaAccess.unreachable(kafka.settings(), failure));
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
        return connection
                .get()
                .topics()
                .describeFor(KafkaRight.PUBLISH)
                .topicId()
                .toString();
    }

    @Override
    public boolean isSafe(String runId, long lastSeq) {
        return true;
    }

    @Override
    public boolean seesJudgements() {
        return false;
    }
}

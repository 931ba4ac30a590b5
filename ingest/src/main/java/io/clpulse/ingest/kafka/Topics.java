package io.clpulse.ingest.kafka;

import io.clpulse.schemas.Topic;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Looks up the pipeline's topics, creating those that are absent. */
public final class Topics {
    /** Starts the name of each consumer group of {@code clpulse serve}. */
    public static final String SERVER_GROUP_PREFIX = "clpulse.serve.";

    private static final int MOST_COPIES = 3;
    private static final int LOOKUPS = 100;
    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(30);

    private final Admin admin;
    private final KafkaSettings settings;

    Topics(Admin admin, KafkaSettings settings) {
        this.admin = admin;
        this.settings = settings;
    }

    public TopicDescription describe(Topic topic) {
        for (int lookup = 1; ; lookup++) {
            try {
                return await(admin.describeTopics(List.of(topic.topicName())).allTopicNames())
                        .values()
                        .iterator()
                        .next();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || lookup == LOOKUPS) {
                    throw KafkaAccess.unreachable(settings, e);
                }
            }
            // A new topic takes a moment to reach every broker.
            createAbsent();
            LockSupport.parkNanos(LOOKUP_PAUSE.toNanos());
        }
    }

    /** Whether {@code clpulse serve} has worked on this cluster, so that its archive is the one that counts. */
    public boolean isServed() {
        try {
            return await(admin.listGroups().valid()).stream()
                    .anyMatch(group -> group.groupId().startsWith(SERVER_GROUP_PREFIX));
        } catch (ExecutionException e) {
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    void createAbsent() {
        try {
            Set<String> present = await(admin.listTopics().names());
            List<String> absent = Arrays.stream(Topic.values())
                    .map(Topic::topicName)
                    .filter(name -> !present.contains(name))
                    .toList();
            if (!absent.isEmpty()) {
                short copies = settings.replication().isPresent()
                        ? settings.replication().get()
                        : (short) Math.min(
                                MOST_COPIES,
                                await(admin.describeCluster().nodes()).size());
                await(admin.createTopics(absent.stream()
                                .map(name -> newTopic(name, copies))
                                .toList())
                        .all());
            }
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw KafkaAccess.unreachable(settings, e);
            }
        }
    }

    private NewTopic newTopic(String name, short copies) {
        return new NewTopic(name, settings.partitions(), copies)
                .configs(Map.of(
                        "cleanup.policy",
                        "delete",
                        "compression.type",
                        "producer",
                        "retention.ms",
                        Long.toString(settings.retention().toMillis()),
                        "segment.bytes",
                        Integer.toString(128 * 1024 * 1024),
                        "min.insync.replicas",
                        Integer.toString(copies / 2 + 1),
                        "max.message.bytes",
                        Integer.toString(KafkaAccess.MAX_RECORD_BYTES)));
    }

    private static <T> T await(KafkaFuture<T> answer) throws ExecutionException {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExecutionException(e);
        }
    }
}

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
    /** An empty topic by which {@code clpulse serve} says that the cluster is its own. */
    public static final String SERVED_MARK = "clpulse.served";

    private static final int MOST_COPIES = 3;
    private static final int LOOKUPS = 100;
    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(30);

    private final Admin admin;
    private final KafkaSettings settings;
    private volatile boolean served;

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

    /** Whether a server had marked the cluster when this process connected. Its archive is then the one that counts. */
    public boolean isServed() {
        return served;
    }

    /** Tells commands to leave the pipeline to the servers from now on. */
    public void markServed() {
        try {
            if (!served) {
                create(List.of(SERVED_MARK), 1);
            }
        } catch (ExecutionException e) {
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    void createAbsent() {
        try {
            Set<String> present = await(admin.listTopics().names());
            served = present.contains(SERVED_MARK);
            List<String> absent = Arrays.stream(Topic.values())
                    .map(Topic::topicName)
                    .filter(name -> !present.contains(name))
                    .toList();
            if (!absent.isEmpty()) {
                create(absent, settings.partitions());
            }
        } catch (ExecutionException e) {
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    private void create(List<String> names, int partitions) throws ExecutionException {
        short copies = settings.replication().isPresent()
                ? settings.replication().get()
                : (short) Math.min(
                        MOST_COPIES, await(admin.describeCluster().nodes()).size());
        try {
            await(admin.createTopics(names.stream()
                            .map(name -> newTopic(name, partitions, copies))
                            .toList())
                    .all());
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }

    private NewTopic newTopic(String name, int partitions, short copies) {
        return new NewTopic(name, partitions, copies)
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

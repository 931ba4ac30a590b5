package io.clpulse.ingest.kafka;

import io.clpulse.schemas.Topic;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks up the pipeline's topics, creating those that are absent. Under ACLs a topic can also be hidden: Kafka does not
 * say whether it exists, and it is never created.
 */
public final class Topics {
    /** An empty topic by which {@code clpulse serve} says that the cluster is its own. */
    public static final String SERVED_MARK = "clpulse.served";

    private static final Logger LOG = LoggerFactory.getLogger(Topics.class);
    private static final int MOST_COPIES = 3;
    private static final int LOOKUPS = 100;
    private static final Duration LOOKUP_PAUSE = Duration.ofMillis(30);

    private final Admin admin;
    private final KafkaSettings settings;

    /** What this login sees of a topic. One that is neither described nor hidden is absent. */
    private record Sight(@Nullable TopicDescription description, boolean hidden) {
        boolean isAbsent() {
            return description == null && !hidden;
        }

        /** A list without the right that has just been used comes from a broker that does not tell. */
        boolean denies(AclOperation operation) {
            Set<AclOperation> allowed = description == null ? null : description.authorizedOperations();
            return hidden
                    || (allowed != null && allowed.contains(AclOperation.DESCRIBE) && !allowed.contains(operation));
        }
    }

    Topics(Admin admin, KafkaSettings settings) {
        this.admin = admin;
        this.settings = settings;
    }

    public TopicDescription describe(Topic topic) {
        return describeFor(KafkaRight.describe(topic));
    }

    /** Whether the mark is there or may be, since this login cannot tell. The servers' archive is then what counts. */
    public boolean mayBeServed() {
        return !look(SERVED_MARK).isAbsent();
    }

    /** Tells commands to leave the pipeline to the servers from now on. A mark that is hidden is left to the admin. */
    public void markServed() {
        if (!mayBeServed()) {
            create(List.of(SERVED_MARK), 1);
        }
    }

    public void createAbsent() {
        List<String> absent = absent();
        if (!absent.isEmpty()) {
            create(absent, settings.partitions());
        }
    }

    /** Refuses a login that lacks this right on the topic. */
    TopicDescription describeFor(KafkaRight right) {
        for (int lookup = 1; lookup <= LOOKUPS; lookup++) {
            Sight sight = look(right.name());
            if (sight.denies(right.operation())) {
                throw new MissingRightException(settings, List.of(right));
            }
            TopicDescription description = sight.description();
            if (description != null) {
                return description;
            }
            // A new topic takes a moment to reach every broker.
            createAbsent();
            LockSupport.parkNanos(LOOKUP_PAUSE.toNanos());
        }
        throw KafkaAccess.unreachable(
                settings, new UnknownTopicOrPartitionException("it does not know " + right.name() + " yet"));
    }

    /** True also where the topic is absent, so that Kafka cannot tell. */
    boolean has(KafkaRight right) {
        return !look(right.name()).denies(right.operation());
    }

    boolean isAbsent(Topic topic) {
        return look(topic.topicName()).isAbsent();
    }

    List<String> absent() {
        return Arrays.stream(Topic.values())
                .filter(this::isAbsent)
                .map(Topic::topicName)
                .toList();
    }

    /** Empty if the topic need not be created, or may be. It is not. */
    Optional<KafkaRight> lackedToCreate(String name) {
        try {
            if (look(name).isAbsent()) {
                await(admin.createTopics(
                                List.of(new NewTopic(name, 1, (short) 1)), new CreateTopicsOptions().validateOnly(true))
                        .all());
            }
            return Optional.empty();
        } catch (ExecutionException e) {
            return e.getCause() instanceof AuthorizationException ? Optional.of(toCreate(name)) : Optional.empty();
        }
    }

    int wantedCopies() {
        return settings.replication().map(Short::intValue).orElse(MOST_COPIES);
    }

    int countBrokers() throws ExecutionException {
        return await(admin.describeCluster().nodes()).size();
    }

    private Sight look(String name) {
        try {
            DescribeTopicsOptions withRights = new DescribeTopicsOptions().includeAuthorizedOperations(true);
            return new Sight(
                    await(admin.describeTopics(List.of(name), withRights).allTopicNames())
                            .get(name),
                    false);
        } catch (ExecutionException e) {
            boolean hidden = e.getCause() instanceof TopicAuthorizationException;
            if (hidden || e.getCause() instanceof UnknownTopicOrPartitionException) {
                return new Sight(null, hidden);
            }
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    private void create(List<String> names, int partitions) {
        try {
            boolean chosen = settings.replication().isPresent();
            short copies = (short) (chosen ? wantedCopies() : Math.min(MOST_COPIES, countBrokers()));
            await(admin.createTopics(names.stream()
                            .map(name -> newTopic(name, partitions, copies))
                            .toList())
                    .all());
            if (!chosen && copies == 2 && !names.contains(SERVED_MARK)) {
                LOG.warn("The cluster has two brokers, so the topics have two copies. {}", KafkaSettings.TWO_COPIES);
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                throw new MissingRightException(
                        settings, names.stream().map(Topics::toCreate).toList());
            }
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw KafkaAccess.unreachable(settings, e);
            }
        }
    }

    private static KafkaRight toCreate(String name) {
        return KafkaRight.onTopic(AclOperation.CREATE, name);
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

    static <T> T await(KafkaFuture<T> answer) throws ExecutionException {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExecutionException(e);
        }
    }
}

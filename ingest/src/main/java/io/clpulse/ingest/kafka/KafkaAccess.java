package io.clpulse.ingest.kafka;

import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.BootstrapResolutionException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** A process's clients of one cluster. The user's properties override our tuning, but not what delivery rests on. */
public final class KafkaAccess implements AutoCloseable {
    static final int MAX_RECORD_BYTES = 4 * 1024 * 1024;

    private static final Map<String, Object> COMMON_TUNING = Map.of(
            "enable.metrics.push",
            false,
            "metric.reporters",
            "",
            "retry.backoff.ms",
            25,
            "reconnect.backoff.ms",
            25,
            "reconnect.backoff.max.ms",
            1_000);
    /** Kafka refuses these when they are shorter than a request may take, so they give way to the user's limit. */
    private static final Set<String> ABOVE_REQUEST_TIMEOUT = Set.of("default.api.timeout.ms", "delivery.timeout.ms");

    private static final Map<String, Object> ADMIN_TUNING =
            Map.of("default.api.timeout.ms", 8_000, "request.timeout.ms", 4_000);
    private static final Map<String, Object> PRODUCER_TUNING = Map.of(
            "batch.size", 512 * 1024,
            "linger.ms", 2,
            "compression.type", "lz4",
            "max.request.size", MAX_RECORD_BYTES,
            "max.block.ms", 8_000,
            "request.timeout.ms", 10_000,
            "delivery.timeout.ms", 20_000);

    /** One request at a time keeps the order. Kafka's own idempotence would add nothing: consumers drop repeats. */
    private static final Map<String, Object> PRODUCER_RULES =
            Map.of("acks", "all", "enable.idempotence", false, "max.in.flight.requests.per.connection", 1);

    /** A poll's records stay in the processor's cache, and a fetch is too small for G1 to treat it as humongous. */
    private static final Map<String, Object> CONSUMER_TUNING = Map.of(
            "max.poll.records",
            500,
            "max.partition.fetch.bytes",
            512 * 1024,
            "fetch.max.bytes",
            1536 * 1024,
            "receive.buffer.bytes",
            -1,
            "request.timeout.ms",
            8_000,
            "default.api.timeout.ms",
            8_000,
            "session.timeout.ms",
            10_000,
            "heartbeat.interval.ms",
            1_000,
            "partition.assignment.strategy",
            CooperativeStickyAssignor.class.getName());

    private static final Map<String, Object> CONSUMER_RULES =
            Map.of("enable.auto.commit", false, "allow.auto.create.topics", false);

    private final KafkaSettings settings;
    private final Admin admin;
    private final Topics topics;
    private final Groups groups;
    private final Producer<byte[], byte[]> producer;

    /** Connects. On a new cluster it creates the topics. It asks for no right that an executor lacks. */
    public KafkaAccess(KafkaSettings settings) {
        this.settings = settings;
        this.admin = newAdmin(settings);
        this.topics = new Topics(admin, settings);
        this.groups = new Groups(admin, settings);
        try {
            if (topics.isAbsent(Topic.EVENTS)) {
                topics.createAbsent();
            }
            this.producer = new KafkaProducer<>(
                    properties(settings, PRODUCER_TUNING, PRODUCER_RULES),
                    new ByteArraySerializer(),
                    new SchemaHeaders.Announcing());
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    public KafkaSettings settings() {
        return settings;
    }

    public Topics topics() {
        return topics;
    }

    public Groups groups() {
        return groups;
    }

    /** Those of these rights that the cluster says this login lacks. */
    public List<KafkaRight> lacking(List<KafkaRight> rights) {
        return Stream.concat(
                        rights.stream().filter(right -> right.type() == ResourceType.TOPIC && !topics.has(right)),
                        groups
                                .lacking(rights.stream()
                                        .filter(right -> right.type() == ResourceType.GROUP)
                                        .toList())
                                .stream())
                .toList();
    }

    /** Names the right whose lack made a consumer fail. Empty for any other failure. */
    public Optional<MissingRightException> deniedReading(Throwable failure) {
        List<KafkaRight> rights = List.of();
        if (failure instanceof GroupAuthorizationException denial && denial.groupId() != null) {
            rights = List.of(KafkaRight.readGroup(denial.groupId()));
        } else if (failure instanceof TopicAuthorizationException denial) {
            rights = denial.unauthorizedTopics().stream()
                    .map(topic -> KafkaRight.onTopic(AclOperation.READ, topic))
                    .toList();
        }
        return rights.isEmpty() ? Optional.empty() : Optional.of(new MissingRightException(settings, rights));
    }

    /** Shared by the whole process; do not close it. */
    public Producer<byte[], byte[]> producer() {
        return producer;
    }

    /** A consumer outside any group. It starts over from the beginning when its position is gone. The caller closes it. */
    public Consumer<byte[], byte[]> newFollower() {
        return newConsumer(Map.of("auto.offset.reset", "earliest"), new ByteArrayDeserializer());
    }

    /** A consumer that keeps offsets in this group, never moves its position by itself, and gives no keys. The caller closes it. */
    public Consumer<byte[], byte[]> newGroupConsumer(String group) {
        return newConsumer(Map.of("group.id", group, "auto.offset.reset", "none"), new NoKeys());
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    static Admin newAdmin(KafkaSettings settings) {
        try {
            return Admin.create(properties(settings, ADMIN_TUNING, Map.of()));
        } catch (KafkaException e) {
            throw unreachable(settings, e);
        }
    }

    static EnvironmentException unreachable(KafkaSettings settings, Throwable failure) {
        String reason = Problems.reason(failure).replaceFirst("\\.? Call: .*|\\.$", "");
        String message =
                "cannot use the Kafka broker at %s: %s. Check --kafka and --kafka-config, and that the broker is running."
                        .formatted(settings.bootstrapServers(), reason);
        return mayPass(failure)
                ? new ClusterAwayException(message, failure)
                : new EnvironmentException(message, failure);
    }

    /** A broker in a container has no name in the DNS until it runs. */
    private static boolean mayPass(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof RetriableException
                        || cause instanceof BootstrapResolutionException
                        || (cause instanceof ConfigException
                                && Problems.reason(cause).startsWith("No resolvable bootstrap urls")));
    }

    private Consumer<byte[], byte[]> newConsumer(Map<String, Object> own, Deserializer<byte[]> keys) {
        Map<String, Object> properties = properties(settings, CONSUMER_TUNING, CONSUMER_RULES);
        properties.remove("group.id");
        properties.putAll(own);
        return new KafkaConsumer<>(properties, keys, new SchemaHeaders.Learning());
    }

    private static Map<String, Object> properties(
            KafkaSettings settings, Map<String, Object> tuning, Map<String, Object> rules) {
        Map<String, Object> properties = new HashMap<>(COMMON_TUNING);
        properties.putAll(tuning);
        if (settings.clientProperties().containsKey("request.timeout.ms")) {
            properties.keySet().removeAll(ABOVE_REQUEST_TIMEOUT);
        }
        properties.putAll(settings.clientProperties());
        properties.putAll(rules);
        properties.put("bootstrap.servers", settings.bootstrapServers());
        return properties;
    }

    /** Spares the copy of a run's id for each of its events. */
    private static final class NoKeys implements Deserializer<byte[]> {
        @Override
        public byte @Nullable [] deserialize(String topic, byte @Nullable [] key) {
            return null;
        }

        @Override
        public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer key) {
            return null;
        }
    }
}

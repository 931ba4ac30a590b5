package io.clpulse.ingest.kafka;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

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

    private static final Map<String, Object> CONSUMER_TUNING = Map.of(
            "max.poll.records",
            2_000,
            "max.partition.fetch.bytes",
            2 * 1024 * 1024,
            "fetch.max.bytes",
            8 * 1024 * 1024,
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
    private final Producer<byte[], byte[]> producer;

    /** Connects, and creates the topics that are absent. */
    public KafkaAccess(KafkaSettings settings) {
        this.settings = settings;
        try {
            this.admin = Admin.create(properties(ADMIN_TUNING, Map.of()));
        } catch (KafkaException e) {
            throw unreachable(settings, e);
        }
        try {
            this.topics = new Topics(admin, settings);
            topics.createAbsent();
            this.producer = new KafkaProducer<>(
                    properties(PRODUCER_TUNING, PRODUCER_RULES), new ByteArraySerializer(), new ByteArraySerializer());
        } catch (RuntimeException e) {
            admin.close(Duration.ZERO);
            throw e;
        }
    }

    /** Proves that the cluster answers, and creates nothing in it. */
    public static int countBrokers(KafkaSettings settings) throws InterruptedException {
        Map<String, Object> properties = new HashMap<>(ADMIN_TUNING);
        properties.putAll(settings.clientProperties());
        properties.put("bootstrap.servers", settings.bootstrapServers());
        try (Admin admin = Admin.create(properties)) {
            return admin.describeCluster().nodes().get().size();
        } catch (KafkaException | ExecutionException e) {
            throw unreachable(settings, e);
        }
    }

    public KafkaSettings settings() {
        return settings;
    }

    public Topics topics() {
        return topics;
    }

    /** Shared by the whole process; do not close it. */
    public Producer<byte[], byte[]> producer() {
        return producer;
    }

    /** A consumer outside any group. It starts over from the beginning when its position is gone. The caller closes it. */
    public Consumer<byte[], byte[]> newFollower() {
        return newConsumer(Map.of("auto.offset.reset", "earliest"));
    }

    /** A consumer that keeps offsets in this group, and never moves its position by itself. The caller closes it. */
    public Consumer<byte[], byte[]> newGroupConsumer(String group) {
        return newConsumer(Map.of("group.id", group, "auto.offset.reset", "none"));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        admin.close(Duration.ZERO);
    }

    static EnvironmentException unreachable(KafkaSettings settings, Throwable failure) {
        String reason = Problems.reason(failure).replaceFirst("\\.? Call: .*|\\.$", "");
        return new EnvironmentException(
                "cannot use the Kafka broker at %s: %s. Check --kafka and --kafka-config, and that the broker is running."
                        .formatted(settings.bootstrapServers(), reason),
                failure);
    }

    private Consumer<byte[], byte[]> newConsumer(Map<String, Object> own) {
        Map<String, Object> properties = properties(CONSUMER_TUNING, CONSUMER_RULES);
        properties.remove("group.id");
        properties.putAll(own);
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private Map<String, Object> properties(Map<String, Object> tuning, Map<String, Object> rules) {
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
}

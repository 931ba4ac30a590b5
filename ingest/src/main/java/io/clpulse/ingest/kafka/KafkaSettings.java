package io.clpulse.ingest.kafka;

import io.clpulse.ingest.publish.SpoolAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * How to reach a cluster, and how to create the topics that it lacks.
 *
 * @param clientProperties passed to every Kafka client, such as SASL and TLS settings
 * @param replication empty for three copies, or as many as there are brokers
 */
public record KafkaSettings(
        String bootstrapServers,
        Map<String, String> clientProperties,
        int partitions,
        Optional<Short> replication,
        Duration retention) {
    public static final int DEFAULT_PARTITIONS = 6;
    public static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    /** A write needs a majority of a topic's copies. */
    public static final String TWO_COPIES =
            "A write needs both, so one broker down stops all writes until it is back. Three copies bear that.";

    public KafkaSettings {
        clientProperties = Map.copyOf(clientProperties);
    }

    public static KafkaSettings of(String bootstrapServers, int partitions) {
        return new KafkaSettings(bootstrapServers, Map.of(), partitions, Optional.empty(), DEFAULT_RETENTION);
    }

    public SpoolAddress address() {
        return SpoolAddress.kafka(bootstrapServers);
    }

    /** The client properties hold passwords. */
    @Override
    public String toString() {
        return bootstrapServers;
    }
}

package io.clpulse.cli.options;

import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

public final class KafkaOptions {
    private static final String ADDRESS = "\\s*[^\\s,]+:\\d{1,5}\\s*";

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "A Kafka cluster to use instead of the embedded broker.")
    @Nullable
    String brokers;

    @Option(
            names = "--kafka-config",
            paramLabel = "FILE",
            description = "Kafka client properties for that cluster, such as SASL and TLS settings.")
    @Nullable
    Path clientProperties;

    /** Empty for the embedded broker. */
    public Optional<KafkaSettings> settings() {
        return settings(KafkaSettings.DEFAULT_PARTITIONS, Optional.empty(), KafkaSettings.DEFAULT_RETENTION);
    }

    public Optional<KafkaSettings> settings(int partitions, Optional<Short> replication, Duration retention) {
        if (brokers == null) {
            if (clientProperties != null) {
                throw new InputException("--kafka-config needs --kafka HOST:PORT.");
            }
            return Optional.empty();
        }
        if (!brokers.matches(ADDRESS + "(," + ADDRESS + ")*")) {
            throw new InputException("--kafka takes HOST:PORT, or several with commas, not '%s'.".formatted(brokers));
        }
        Map<String, String> properties = clientProperties == null ? Map.of() : read(clientProperties);
        return Optional.of(new KafkaSettings(brokers, properties, partitions, replication, retention));
    }

    private static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try (Reader text =
                new InputStreamReader(BOMInputStream.builder().setPath(file).get(), StandardCharsets.UTF_8)) {
            properties.load(text);
        } catch (IOException | IllegalArgumentException e) {
            throw new InputException(
                    "cannot read the Kafka properties in %s: %s.".formatted(file, Problems.reason(e)), e);
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, properties::getProperty));
    }
}

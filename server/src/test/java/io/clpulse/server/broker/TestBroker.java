package io.clpulse.server.broker;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** A broker that stands for a user's own: small like the embedded one, but with Kafka's way of syncing and idling. */
public final class TestBroker implements AutoCloseable {
    private final KafkaNode node;

    /** The settings name at least the listeners and the quorum. */
    public TestBroker(Path logFolder, Map<String, String> own) {
        Properties settings = new Properties();
        try (InputStream small = requireNonNull(KafkaNode.class.getResourceAsStream("embedded.properties"))) {
            settings.load(small);
            settings.remove("log.flush.interval.messages");
            settings.remove("metadata.max.idle.interval.ms");
            settings.setProperty("log.dirs", logFolder.toString());
            settings.setProperty("group.initial.rebalance.delay.ms", "0");
            settings.setProperty("group.min.session.timeout.ms", "1000");
            settings.setProperty("controlled.shutdown.enable", "false");
            settings.putAll(own);
            node = KafkaNode.start(settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the log folder, then settings as NAME=VALUE. The broker's threads keep the process alive. */
    public static void main(String[] arguments) {
        new TestBroker(
                Path.of(arguments[0]),
                Arrays.stream(arguments)
                        .skip(1)
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(setting -> setting[0], setting -> setting[1])));
    }

    @Override
    public void close() {
        node.close();
    }
}

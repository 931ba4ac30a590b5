package io.clpulse.benchmarks.startup;

import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.Topic;
import io.clpulse.server.broker.EmbeddedBroker;
import java.nio.file.Path;

/** Starts the embedded broker on a folder, asks it for its topics, and stops it. */
public final class BareBroker {
    private BareBroker() {}

    public static void main(String[] arguments) {
        Logging.silence();
        try (EmbeddedBroker broker = EmbeddedBroker.start(Path.of(arguments[0]));
                KafkaAccess kafka = new KafkaAccess(KafkaSettings.of(broker.address(), 1))) {
            kafka.topics().describe(Topic.EVENTS);
        }
        System.exit(0);
    }
}

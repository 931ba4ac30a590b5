package io.clpulse.server.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaNodeIT {
    @Test
    void aBrokerThatWasStoppedLeavesNoRegistrationToWaitFor(@TempDir Path folder) throws IOException {
        Uuid topic = startAndAsk(folder);

        assertThat(startAndAsk(folder)).isEqualTo(topic);
    }

    /** An old registration outlasts the start's patience. */
    private static Uuid startAndAsk(Path folder) throws IOException {
        Properties settings = EmbeddedBroker.settings(folder);
        settings.setProperty("broker.session.timeout.ms", "3600000");
        settings.setProperty("initial.broker.registration.timeout.ms", "60000");
        String address = settings.getProperty("advertised.listeners").replace("PLAINTEXT://", "");
        KafkaNode node = KafkaNode.start(settings);
        try (node;
                KafkaAccess kafka = new KafkaAccess(KafkaSettings.of(address, 1))) {
            return kafka.topics().describe(Topic.EVENTS).topicId();
        }
    }
}

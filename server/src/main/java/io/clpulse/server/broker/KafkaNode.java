package io.clpulse.server.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import kafka.server.BrokerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import scala.Option;
import scala.jdk.javaapi.OptionConverters;

/** A running Kafka server with one log folder, which is formatted on first use. */
final class KafkaNode implements AutoCloseable {
    private static final String CLUSTER_ID = "Y2xwdWxzZS1lbWJlZGRlZA";
    private static final Duration LONGEST_SIGN_OFF = Duration.ofSeconds(1);

    private final KafkaRaftServer server;

    private KafkaNode(KafkaRaftServer server) {
        this.server = server;
    }

    static KafkaNode start(Properties settings) throws IOException {
        Path logFolder = Path.of(settings.getProperty("log.dirs"));
        if (!Files.exists(logFolder.resolve("meta.properties"))) {
            format(logFolder, Integer.parseInt(settings.getProperty("node.id")));
        }
        KafkaNode node = new KafkaNode(new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM));
        try {
            node.server.startup();
        } catch (RuntimeException e) {
            node.close();
            throw e;
        }
        return node;
    }

    @Override
    public void close() {
        broker().ifPresent(broker -> broker.shutdown(LONGEST_SIGN_OFF));
        server.shutdown();
        server.awaitShutdown();
    }

    /** Kafka does not offer it, and by itself waits five minutes for a controller that cannot write. */
    private Optional<BrokerServer> broker() {
        try {
            Option<?> broker = (Option<?>) FieldUtils.readDeclaredField(server, "broker", true);
            return OptionConverters.toJava(broker).map(BrokerServer.class::cast);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void format(Path logFolder, int nodeId) throws IOException {
        try {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(nodeId)
                    .setClusterId(CLUSTER_ID)
                    .addDirectory(logFolder.toString())
                    .setMetadataLogDirectory(logFolder.toString())
                    .setControllerListenerName("CONTROLLER")
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}

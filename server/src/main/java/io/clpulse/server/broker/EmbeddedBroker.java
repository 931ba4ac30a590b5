package io.clpulse.server.broker;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.kafka.common.utils.internals.Exit;

/** A single-node KRaft broker inside this process, on free loopback ports. The caller holds the data folder's lock. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final String address;
    private final KafkaNode node;

    private EmbeddedBroker(String address, KafkaNode node) {
        this.address = address;
        this.node = node;
    }

    public static EmbeddedBroker start(Path logFolder) {
        if (logFolder.toString().contains(",")) {
            throw new EnvironmentException(
                    "Kafka cannot keep its log in a path with a comma: %s. Name another folder with --data."
                            .formatted(logFolder));
        }
        Exit.Procedure fatal = (status, message) -> giveUp(logFolder);
        Exit.setExitProcedure(fatal);
        Exit.setHaltProcedure(fatal);
        try {
            Properties settings = settings(logFolder);
            return new EmbeddedBroker(
                    settings.getProperty("advertised.listeners").substring("PLAINTEXT://".length()),
                    KafkaNode.start(settings));
        } catch (IOException | RuntimeException e) {
            throw new EnvironmentException(
                    "cannot start the embedded broker in %s: %s. Check the free space there."
                            .formatted(logFolder, Problems.reason(e)),
                    e);
        }
    }

    /** As HOST:PORT. */
    public String address() {
        return address;
    }

    @Override
    public void close() {
        node.close();
    }

    /** Kafka would end the process in silence with status 1, which stands for failed tests. */
    private static void giveUp(Path logFolder) {
        EnvironmentException failure = new EnvironmentException(
                "the embedded broker cannot go on in %s. Check the free space there; 'clpulse flush' then sends what is left."
                        .formatted(logFolder));
        Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
        throw failure;
    }

    private static Properties settings(Path logFolder) throws IOException {
        Properties settings = new Properties();
        InetAddress loopback = InetAddress.getAllByName(LOOPBACK)[0];
        try (InputStream fixed = requireNonNull(EmbeddedBroker.class.getResourceAsStream("embedded.properties"));
                ServerSocket forBroker = new ServerSocket(0, 1, loopback);
                ServerSocket forController = new ServerSocket(0, 1, loopback)) {
            settings.load(fixed);
            String broker = LOOPBACK + ":" + forBroker.getLocalPort();
            String controller = LOOPBACK + ":" + forController.getLocalPort();
            settings.setProperty("log.dirs", logFolder.toString());
            settings.setProperty("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
            settings.setProperty("advertised.listeners", "PLAINTEXT://" + broker);
            settings.setProperty("controller.quorum.voters", "1@" + controller);
        }
        return settings;
    }
}

package io.clpulse.server.broker;

import static java.util.Objects.requireNonNull;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.common.utils.internals.Exit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A single-node KRaft broker inside this process, on free loopback ports. The caller holds the data folder's lock. */
public final class EmbeddedBroker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
    private static final int PROBE_BYTES = 64 << 10;
    private static final String LOOPBACK = "127.0.0.1";

    private final Path logFolder;
    private final Properties settings;
    private @Nullable KafkaNode node;
    private volatile boolean revivable;
    private volatile boolean failed;
    private volatile boolean restarting;

    private EmbeddedBroker(Path logFolder, Properties settings) {
        this.logFolder = logFolder;
        this.settings = settings;
    }

    /** If it fails later, as on a full disk, it ends the process, unless somebody calls {@link #revive}. */
    public static EmbeddedBroker start(Path logFolder) {
        if (logFolder.toString().contains(",")) {
            throw new EnvironmentException(
                    "Kafka cannot keep its log in a path with a comma: %s. Name another folder with --data."
                            .formatted(logFolder));
        }
        try {
            EmbeddedBroker broker = new EmbeddedBroker(logFolder, settings(logFolder));
            broker.startNode();
            return broker;
        } catch (IOException | RuntimeException e) {
            throw cannotStart(logFolder, e);
        }
    }

    /** As HOST:PORT. */
    public String address() {
        return settings.getProperty("advertised.listeners").substring("PLAINTEXT://".length());
    }

    /** Why it is down. It does not block. */
    public Optional<String> problem() {
        return failed || restarting
                ? Optional.of(
                        "the embedded broker could not write to %s, and starts again once it can".formatted(logFolder))
                : Optional.empty();
    }

    /** Call it at intervals. It starts a failed broker again on the same ports, unless the check for room throws. */
    public synchronized void revive(Runnable checkRoom) {
        revivable = true;
        if (!failed) {
            return;
        }
        close();
        checkRoom.run();
        try {
            // Free space alone does not tell of a quota.
            Files.delete(Files.write(logFolder.resolveSibling("kafka.probe"), new byte[PROBE_BYTES]));
            restarting = true;
            failed = false;
            startNode();
        } catch (IOException | RuntimeException e) {
            failed = true;
            throw cannotStart(logFolder, e);
        } finally {
            restarting = false;
        }
    }

    @Override
    public synchronized void close() {
        KafkaNode running = node;
        node = null;
        if (running != null) {
            running.close();
        }
    }

    private synchronized void startNode() throws IOException {
        Exit.Procedure fatal = (status, message) -> giveUp();
        Exit.setExitProcedure(fatal);
        Exit.setHaltProcedure(fatal);
        node = KafkaNode.start(settings);
    }

    private static EnvironmentException cannotStart(Path logFolder, Exception cause) {
        return new EnvironmentException(
                "cannot start the embedded broker in %s: %s. Check the free space there."
                        .formatted(logFolder, Problems.reason(cause)),
                cause);
    }

    /** Kafka would end the process in silence with status 1, which stands for failed tests. */
    private void giveUp() {
        EnvironmentException failure = new EnvironmentException(
                "the embedded broker cannot go on in %s. Check the free space there; 'clpulse flush' then sends what is left."
                        .formatted(logFolder));
        Thread thread = Thread.currentThread();
        if (revivable) {
            failed = true;
            thread.setUncaughtExceptionHandler((ended, cause) -> LOG.debug("{} ended with its broker", ended, cause));
        } else {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
        throw failure;
    }

    static Properties settings(Path logFolder) throws IOException {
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

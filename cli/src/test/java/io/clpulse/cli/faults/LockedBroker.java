package io.clpulse.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.server.broker.TestBroker;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.tools.AclCommand;
import org.apache.kafka.tools.TopicCommand;

/** A broker that demands SASL over TLS and denies what no ACL allows. Kafka's own tools set it up as the manual says. */
final class LockedBroker implements AutoCloseable {
    private static final Path MANUAL = Path.of("../docs/kafka.md");
    private static final String PASSWORD = "only-for-this-test";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\"";
    private static final List<String> USERS = List.of(
            "broker", "admin", "executor", "gate", "processor", "archiver", "notifier", "web", "stranger", "wide");
    private static final Logger AUDIT = Logger.getLogger("kafka.authorizer.logger");

    private final String address = Ports.HOST + ":" + Ports.free();
    private final String controller = Ports.HOST + ":" + Ports.free();
    private final List<String> denials = new CopyOnWriteArrayList<>();
    private final Path folder;
    private TestBroker broker;

    LockedBroker(Path folder) throws IOException {
        this.folder = folder;
        List<Object> keytool = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "keytool")));
        keytool.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:" + Ports.HOST));
        keytool.addAll(List.of("-keystore", folder.resolve("broker.p12"), "-storepass", PASSWORD));
        Node.system(keytool.toArray());
        AUDIT.setLevel(Level.INFO);
        AUDIT.setFilter(record -> {
            denials.add(record.getMessage());
            return false;
        });
        start();
        for (String line : Files.readAllLines(MANUAL)) {
            if (line.startsWith("kafka-")) {
                run(line);
            }
        }
    }

    String address() {
        return address;
    }

    /** The lines of the audit log about what this user was denied. */
    List<String> denialsOf(String user) {
        return denials.stream()
                .filter(line -> line.contains("User:" + user + " is Denied"))
                .toList();
    }

    /** Runs a line of {@code kafka-acls.sh} or {@code kafka-topics.sh}, with the manual's variables. */
    void run(String line) throws IOException {
        String connection = "--bootstrap-server " + address + " --command-config ";
        String[] words = line.replace("$SUPER", connection + login("broker"))
                .replace("$ADMIN", connection + login("admin"))
                .replace("$COPIES", "--replication-factor 1")
                .split(" ");
        String[] arguments = Arrays.copyOfRange(words, 1, words.length);
        // The tools would end the process.
        List<Integer> statuses = new ArrayList<>();
        Exit.setExitProcedure((status, message) -> statuses.add(status));
        PrintStream out = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            if (words[0].equals("kafka-acls.sh")) {
                AclCommand.main(arguments);
            } else {
                TopicCommand.main(arguments);
            }
        } finally {
            System.setOut(out);
            Exit.resetExitProcedure();
        }
        assertThat(statuses).as(line).allMatch(status -> status == 0);
    }

    /** A file for {@code --kafka-config}. */
    Path login(String user) throws IOException {
        return login(user, PASSWORD);
    }

    Path login(String user, String password) throws IOException {
        return Files.write(
                Files.createTempFile(folder, "kafka", ".properties"),
                properties(user, password).entrySet().stream()
                        .map(property -> property.getKey() + "=" + property.getValue())
                        .toList());
    }

    KafkaSettings settings(String user) {
        return new KafkaSettings(
                address, properties(user, PASSWORD), 1, Optional.empty(), KafkaSettings.DEFAULT_RETENTION);
    }

    /** Starts it again after {@link #close}. */
    void start() {
        String accounts = USERS.stream()
                .map(user -> " user_%s=\"%s\"".formatted(user, PASSWORD))
                .collect(joining("", LOGIN.formatted("broker", PASSWORD), ";"));
        Map<String, String> settings = new HashMap<>(Map.of(
                "listeners", "SASL_SSL://%s,CONTROLLER://%s".formatted(address, controller),
                "controller.quorum.voters", "1@" + controller,
                "listener.security.protocol.map", "CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "inter.broker.listener.name", "SASL_SSL",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config", accounts,
                "authorizer.class.name", StandardAuthorizer.class.getName(),
                "super.users", "User:broker;User:ANONYMOUS",
                "broker.session.timeout.ms", "9000"));
        settings.putAll(tls("keystore"));
        settings.putAll(tls("truststore"));
        broker = new TestBroker(folder.resolve("broker"), settings);
    }

    @Override
    public void close() {
        broker.close();
    }

    private Map<String, String> properties(String user, String password) {
        Map<String, String> properties = new HashMap<>(tls("truststore"));
        properties.put("security.protocol", "SASL_SSL");
        properties.put("sasl.mechanism", "PLAIN");
        properties.put("sasl.jaas.config", LOGIN.formatted(user, password) + ";");
        return properties;
    }

    private Map<String, String> tls(String store) {
        return Map.of(
                "ssl." + store + ".location",
                folder.resolve("broker.p12").toString(),
                "ssl." + store + ".password",
                PASSWORD,
                "ssl." + store + ".type",
                "PKCS12");
    }
}

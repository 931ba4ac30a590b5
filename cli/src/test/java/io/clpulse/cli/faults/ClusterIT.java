package io.clpulse.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.cli.Launcher.Running;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.ServerDestination;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.server.broker.TestBroker;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each role in a process of its own, on a broker that demands SASL over TLS. */
class ClusterIT {
    private static final String TOKEN = "a-write-token-for-this-test";
    private static final String[] AUTHORIZED = {"Authorization", "Bearer " + TOKEN};
    private static final String PASSWORD = "only-for-this-test";
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"lab\" password=\"%s\"";
    private static final String ADDRESS = Ports.HOST + ":" + Ports.free();
    private static final String CONTROLLER = Ports.HOST + ":" + Ports.free();

    @TempDir
    static Path folder;

    private static TestBroker broker;
    private static Server processor;
    private static Server archiver;
    private static Server web;

    @BeforeAll
    static void start() throws IOException {
        Node.system(
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "san=ip:" + Ports.HOST,
                "-keystore",
                folder.resolve("broker.p12"),
                "-storepass",
                PASSWORD);
        broker = startBroker();
        processor = serve("processor");
        archiver = serve("archiver");
        web = serve("web,notifier");
        Stream.of(processor, archiver, web).forEach(Server::awaitStart);
    }

    @AfterAll
    static void stop() {
        Stream.of(processor, archiver, web).filter(Objects::nonNull).forEach(Server::close);
        broker.close();
    }

    @Test
    void executorsNeedOnlyTheBrokerOrOnlyTheServer() throws IOException {
        // Longer than the limits that clpulse sets around it.
        Path patient = Files.writeString(login(PASSWORD), "request.timeout.ms=60000", StandardOpenOption.APPEND);
        try (Running direct =
                        ingest("direct", "--kafka", ADDRESS, "--kafka-config", patient, "--fail-on", "regression");
                Running relayed = ingest("relayed", "--server", web.url(), "--token", TOKEN)) {
            assertStatus(0, direct);
            assertStatus(0, relayed);
        }

        assertThat(outcomes("relayed")).containsExactly("passed");
        Waits.until("the direct run is archived", () -> outcomes("direct").equals(List.of("passed")));
        assertThat(folder.resolve("direct/archive/verdicts")).doesNotExist();
        assertThat(processor.metric("clpulse_stage_records_total{stage=\"runs\"}", AUTHORIZED))
                .isPositive();
        assertThat(archiver.metric("clpulse_archive_records_total", AUTHORIZED)).isPositive();
        assertThat(archiver.get("/metrics", AUTHORIZED).orElseThrow().body())
                .contains("clpulse_stage_lag{stage=\"archive-events\"}", "clpulse_archive_rejects_total 0")
                .doesNotContain("stage=\"runs\"");

        ServerDestination relay = new ServerDestination(URI.create(web.url()), TOKEN);
        assertThat(relay.runWith(column("fingerprint", "relayed").get(0)).map(IngestedRun::runId))
                .contains(column("run_id", "relayed").get(0));
        assertThat(relay.runWith("0000")).isEmpty();
    }

    @Test
    void wrongCredentialsAreRefusedWithTheirCause() throws IOException {
        ServerDestination relay = new ServerDestination(URI.create(web.url()), "not-the-token");
        assertThatThrownBy(relay::incarnation)
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContainingAll("401", "--token");

        Result serve = Launcher.in(folder)
                .run("serve", "--role", "processor", "--kafka", ADDRESS, "--kafka-config", login("mistyped"));
        assertThat(serve.status()).isEqualTo(ExitStatus.ENVIRONMENT);
        assertThat(serve.err())
                .contains("Invalid username or password", "--kafka-config")
                .doesNotContain("mistyped");
    }

    @Test
    void outageShowsInReadinessAndFlushSendsWhatItLeft() throws IOException {
        broker.close();
        try (Running offline = ingest("offline", "--kafka", ADDRESS, "--kafka-config", login(PASSWORD), "--wait", 1)) {
            assertThat(assertStatus(ExitStatus.ENVIRONMENT, offline).err()).contains("clpulse flush");
            Waits.until("the outage shows", () -> web.answersReadiness(503) && processor.answersReadiness(503));
        } finally {
            broker = startBroker();
        }
        Stream.of(processor, archiver, web).forEach(Server::awaitReady);

        try (Running flush =
                Launcher.in(folder).start("flush", "--data", "offline", "--server", web.url(), "--token", TOKEN)) {
            assertThat(assertStatus(0, flush).out()).contains("Flushed 1 run");
        }
        assertThat(outcomes("offline")).containsExactly("passed");
        assertThat(folder.resolve("offline/spool")).isEmptyDirectory();
    }

    @Test
    void serverTakesTheFolderFromACommandAndDrainsOnSigterm() throws Exception {
        Path data = folder.resolve("laptop");
        GroundTruth ledger = new GroundTruth();
        try (Executor command = new Executor(folder, "command", data, "embedded", ledger)) {
            Waits.until("the command has the pipeline", command::startedPipeline);
            try (Server server = Server.start(folder, "embedded", List.of("--data", data))) {
                server.awaitReady();
                command.end();
                command.node().awaitSuccess();
                HttpResponse<String> upload = HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/ingest?suite=uploaded"))
                                        .POST(HttpRequest.BodyPublishers.ofString(Laptop.LOG))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString());
                server.node().signal("TERM");
                server.node().awaitSuccess();
                ledger.note(new GroundTruth.Run(
                        new ObjectMapper().readTree(upload.body()).get("run_id").asText(), 0, false));
            }
        }
        try (Audit audit = new Audit(data.resolve("archive"), ledger, Optional.empty())) {
            assertThat(audit.violations()).isEmpty();
        }
    }

    private static TestBroker startBroker() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "listeners", "SASL_SSL://%s,CONTROLLER://%s".formatted(ADDRESS, CONTROLLER),
                "controller.quorum.voters", "1@" + CONTROLLER,
                "listener.security.protocol.map", "CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "inter.broker.listener.name", "SASL_SSL",
                "sasl.enabled.mechanisms", "PLAIN",
                "sasl.mechanism.inter.broker.protocol", "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config", (LOGIN + " user_lab=\"%<s\";").formatted(PASSWORD),
                "broker.session.timeout.ms", "9000"));
        settings.putAll(tls("keystore"));
        settings.putAll(tls("truststore"));
        return new TestBroker(folder.resolve("broker"), settings);
    }

    private static Map<String, String> tls(String store) {
        return Map.of(
                "ssl." + store + ".location",
                folder.resolve("broker.p12").toString(),
                "ssl." + store + ".password",
                PASSWORD,
                "ssl." + store + ".type",
                "PKCS12");
    }

    private static Path login(String password) throws IOException {
        List<String> lines = new ArrayList<>(List.of(
                "security.protocol=SASL_SSL",
                "sasl.mechanism=PLAIN",
                "sasl.jaas.config=" + LOGIN.formatted(password) + ";"));
        tls("truststore").forEach((name, value) -> lines.add(name + "=" + value));
        return Files.write(Files.createTempFile(folder, "kafka", ".properties"), lines);
    }

    private static Server serve(String roles) throws IOException {
        String name = roles.replace(',', '-');
        return Server.start(
                folder,
                name,
                List.of(
                        "--role",
                        roles,
                        "--data",
                        folder.resolve(name),
                        "--archive",
                        folder.resolve("archive"),
                        "--kafka",
                        ADDRESS,
                        "--kafka-config",
                        login(PASSWORD),
                        "--partitions",
                        2,
                        "--write-token",
                        TOKEN));
    }

    private static Running ingest(String suite, Object... options) throws IOException {
        Path log = Files.writeString(folder.resolve(suite + ".log"), Laptop.LOG);
        return Launcher.in(folder)
                .start(Stream.concat(
                                Stream.of("ingest", log, "--suite", suite, "--data", suite), Arrays.stream(options))
                        .toArray());
    }

    private static Result assertStatus(int status, Running command) {
        Result result = command.finish();
        assertThat(result.status()).as(result.err()).isEqualTo(status);
        return result;
    }

    private static List<String> outcomes(String suite) {
        return column("outcome", suite);
    }

    private static List<String> column(String name, String suite) {
        try (Database archive = Database.open(folder.resolve("archive"))) {
            return archive.list(Sql.of("FROM runs WHERE suite = ?"), row -> row.text(name), suite);
        }
    }
}

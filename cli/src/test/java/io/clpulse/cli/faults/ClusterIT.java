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
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaDestination;
import io.clpulse.schemas.LaterRelease;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.EnvironmentException;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each role in a process of its own, with just the rights that the manual gives it, over SASL and TLS. */
@Tag("long")
class ClusterIT {
    private static final String TOKEN = "a-write-token-for-this-test";
    private static final String[] AUTHORIZED = {"Authorization", "Bearer " + TOKEN};

    @TempDir
    static Path folder;

    private static LockedBroker broker;
    private static Webhook webhook;
    private static Server processor;
    private static Server archiver;
    private static Server notifier;
    private static Server web;

    @BeforeAll
    static void start() throws IOException {
        webhook = new Webhook();
        broker = new LockedBroker(folder);
        Files.writeString(folder.resolve("servers.yaml"), webhook.config());
        processor = serve("processor");
        archiver = serve("archiver");
        notifier = serve("notifier");
        web = serve("web");
        servers().forEach(Server::awaitReady);
    }

    @AfterAll
    static void stop() {
        servers().filter(Objects::nonNull).forEach(Server::close);
        webhook.close();
        broker.close();
    }

    @Test
    void executorsNeedOnlyTheBrokerOrOnlyTheServer() throws IOException {
        // Longer than the limits that clpulse sets around it.
        Path patient = Files.writeString(broker.login("gate"), "request.timeout.ms=60000", StandardOpenOption.APPEND);
        try (Running direct = ingest("direct", withLogin(patient, "--fail-on", "regression", "--position", 1));
                Running relayed = ingest("relayed", "--server", web.url(), "--token", TOKEN)) {
            assertThat(assertStatus(0, direct).out()).contains("Gate passed");
            assertStatus(0, relayed);
        }
        try (Running slim = Launcher.in(folder)
                .startSlim(join(
                        List.of("exec", "--data", "slim", "--suite", "slim", "--fail-on", "regression"),
                        as("gate", "--", "true")))) {
            assertThat(assertStatus(0, slim).out()).contains("Gate passed");
        }
        Path red = Files.writeString(
                folder.resolve("red.log"), "[ RUN      ] Buffer.Copy\n[  FAILED  ] Buffer.Copy (1 ms)\n");
        try (Running broken = Launcher.in(folder)
                .start(join(
                        List.of("ingest", red, "--data", "direct", "--suite", "direct", "--position", 2),
                        as("gate", "--fail-on", "regression")))) {
            assertThat(assertStatus(ExitStatus.NOT_PASSED, broken).out())
                    .contains("Copy started failing", "Gate failed");
        }
        Waits.until("the notifier tells of it", () -> !webhook.notifications().isEmpty());

        assertThat(broker.denialsOf("gate")).isEmpty();
        assertThat(outcomes("relayed")).containsExactly("passed");
        Waits.until("the direct run is archived", () -> outcomes("direct").contains("passed"));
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
    void anExecutorThatMayOnlyWriteSendsItsRunsAndCannotPassAGate() throws IOException {
        try (Running reporting = ingest("reporting", as("executor", "--junit", "report.xml"));
                Running gating = ingest("gating", as("executor", "--fail-on", "regression"))) {
            assertThat(assertStatus(0, reporting).err()).contains("lack the judgement", "Read on topic clpulse.alerts");
            Result gate = assertStatus(ExitStatus.ENVIRONMENT, gating);
            assertThat(gate.err()).contains("was sent", "denies this login Read on topic clpulse.alerts");
            assertThat(gate.out()).contains("Gate failed");
        }

        assertThat(folder.resolve("report.xml")).content().contains("Copy");
        Waits.until(
                "both are archived",
                () -> !outcomes("reporting").isEmpty() && !outcomes("gating").isEmpty());
        assertThat(broker.denialsOf("executor"))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).contains("DESCRIBE", "clpulse.alerts"));
    }

    /** A processor sends runs again that an earlier release left unjudged. */
    @ParameterizedTest
    @ValueSource(strings = {"executor", "processor"})
    void theEventsOfALaterReleaseNeedNoFurtherRight(String user) throws IOException {
        LaterRelease later = LaterRelease.ofEvents();
        WriterSchemas.learn(later.announcement());
        String runId = "later-" + user;
        RunInfo labels = new RunInfo();
        labels.setSuite(runId);
        List<Object> payloads = List.of(
                new RunStarted(labels),
                Payloads.verdict("add", null, 1, Status.PASS),
                new RunFinished(Ending.COMPLETED));
        List<byte[]> events = IntStream.range(0, payloads.size())
                .mapToObj(seq -> later.encode(LaterRelease.event(runId, seq, payloads.get(seq))))
                .toList();

        try (KafkaAccess kafka = new KafkaAccess(broker.settings(user))) {
            new KafkaDestination(() -> kafka).send(runId, events).join();
        }

        Waits.until("the run is judged", () -> outcomes(runId).equals(List.of("passed")));
    }

    @Test
    void aLoginWithoutRightsIsToldWhichItLacksAndKeepsItsRuns() throws IOException {
        Launcher clpulse = Launcher.in(folder);
        try (Running refused = ingest("refused", as("stranger"));
                Running doctor = clpulse.startSlim(join(List.of("doctor"), as("notifier")));
                Running serve = clpulse.start(join(List.of("serve", "--role", "processor"), as("stranger")))) {
            assertThat(assertStatus(ExitStatus.ENVIRONMENT, refused).err())
                    .contains("denies this login Write on topic clpulse.events", "clpulse flush");
            assertThat(assertStatus(ExitStatus.ENVIRONMENT, doctor).out()).contains("Write on topic clpulse.events");
            assertThat(assertStatus(ExitStatus.ENVIRONMENT, serve).err())
                    .contains(
                            "Read on topic clpulse.events",
                            "Write on topic clpulse.alerts",
                            "Read on group clpulse.serve.history");
        }
        assertThat(broker.denialsOf("stranger")).isNotEmpty().noneMatch(line -> line.contains("CREATE"));

        try (Running flush = clpulse.startSlim(join(List.of("flush", "--data", "refused"), as("executor")))) {
            assertThat(assertStatus(0, flush).out()).contains("Flushed 1 run");
        }
        Waits.until("the run is archived", () -> outcomes("refused").equals(List.of("passed")));
    }

    @Test
    void aLoginThatCouldRunAPipelineButCannotSeeTheServersOnlyPublishes() throws IOException {
        String allow = "kafka-acls.sh $ADMIN --add --allow-principal User:wide --operation All ";
        broker.run(allow + "--topic clpulse.events --topic clpulse.summaries --topic clpulse.alerts");
        broker.run(allow + "--group clpulse.command. --resource-pattern-type prefixed");

        try (Running wide = ingest("wide", as("wide"))) {
            assertThat(assertStatus(0, wide).out()).contains("whose servers archive it");
        }
        assertThat(folder.resolve("wide/archive/verdicts")).doesNotExist();
    }

    @Test
    void aServerThatLosesARightNamesItUntilItIsBack() throws IOException {
        String denial = "--deny-principal User:processor --operation Read --group clpulse.serve.runs";
        broker.run("kafka-acls.sh $ADMIN --add " + denial);
        try (Running sent = ingest("denied", as("executor"))) {
            assertStatus(0, sent);
            Waits.until(
                    "the processor names the right",
                    () -> processor
                            .get("/health/ready", AUTHORIZED)
                            .orElseThrow()
                            .body()
                            .contains("Read on group clpulse.serve.runs"));
        } finally {
            broker.run("kafka-acls.sh $ADMIN --remove --force " + denial);
        }

        processor.awaitReady();
        Waits.until("the run is judged", () -> outcomes("denied").equals(List.of("passed")));
    }

    @Test
    void wrongCredentialsAreRefusedWithTheirCause() throws IOException {
        ServerDestination relay = new ServerDestination(URI.create(web.url()), "not-the-token");
        assertThatThrownBy(relay::incarnation)
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContainingAll("401", "--token");

        Result serve = Launcher.in(folder)
                .run(join(List.of("serve", "--role", "processor"), withLogin(broker.login("processor", "mistyped"))));
        assertThat(serve.status()).isEqualTo(ExitStatus.ENVIRONMENT);
        assertThat(serve.err())
                .contains("Invalid username or password", "--kafka-config")
                .doesNotContain("mistyped");

        Path distrustful = Files.writeString(folder.resolve("distrustful.properties"), "security.protocol=SSL");
        Result untrusted =
                Launcher.in(folder).run(join(List.of("serve", "--role", "processor"), withLogin(distrustful)));
        assertThat(untrusted.status()).isEqualTo(ExitStatus.ENVIRONMENT);
        assertThat(untrusted.err()).contains("certification path");
    }

    @Test
    void serversWaitOutAnOutageAndFlushSendsWhatItLeft() throws IOException {
        notifier.close();
        broker.close();
        notifier.node().restart();
        try (Running offline = ingest("offline", as("executor", "--wait", 1));
                Running impatient = Launcher.in(folder)
                        .start(join(List.of("serve", "--role", "archiver", "--replication", 2), as("archiver")))) {
            assertThat(assertStatus(ExitStatus.ENVIRONMENT, offline).err()).contains("clpulse flush");
            impatient.awaitErr("Not ready: waiting for Kafka");
            impatient.signal("TERM");
            assertThat(assertStatus(0, impatient).err()).contains("one broker down stops all writes");
            Waits.until("the outage shows", () -> servers().allMatch(server -> server.answersReadiness(503)));
            Waits.until(
                    "the new server has outlasted a time-out",
                    () -> notifier.get("/health/ready").orElseThrow().body().contains("cannot use the Kafka broker"));
        } finally {
            broker.start();
        }
        servers().forEach(Server::awaitReady);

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

    private static Stream<Server> servers() {
        return Stream.of(processor, archiver, notifier, web);
    }

    private static Server serve(String role) throws IOException {
        List<Object> options = new ArrayList<>(List.of("--role", role, "--write-token", TOKEN));
        options.addAll(List.of("--data", folder.resolve(role), "--archive", folder.resolve("archive")));
        options.addAll(List.of("--config", folder.resolve("servers.yaml")));
        return Server.start(folder, role, List.of(join(options, as(role))));
    }

    /** The options for the broker as this user, and then these. */
    private static Object[] as(String user, Object... more) throws IOException {
        return withLogin(broker.login(user), more);
    }

    private static Object[] withLogin(Path login, Object... more) {
        return join(List.of("--kafka", broker.address(), "--kafka-config", login), more);
    }

    private static Object[] join(List<?> first, Object[] rest) {
        return Stream.concat(first.stream(), Arrays.stream(rest)).toArray();
    }

    private static Running ingest(String suite, Object... options) throws IOException {
        Path log = Files.writeString(folder.resolve(suite + ".log"), Laptop.LOG);
        return Launcher.in(folder).start(join(List.of("ingest", log, "--suite", suite, "--data", suite), options));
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

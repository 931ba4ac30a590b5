package io.clpulse.cli.questions;

import static io.clpulse.schemas.avro.Status.FAIL;
import static io.clpulse.schemas.avro.Status.PASS;
import static io.clpulse.schemas.avro.Status.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.archive.ExportCommand;
import io.clpulse.cli.archive.SqlCommand;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.ResultFilter;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.TestArchive;
import io.clpulse.query.remote.AskedServer;
import io.clpulse.query.remote.RemoteQuestions;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunReference;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.pipeline.Role;
import io.clpulse.server.web.SampleEvidence;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.server.web.guard.Tokens;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Holds a server's answers against those of its archive. */
@Tag("long")
class RemoteQuestionsIT {
    private static final String READ = "a-token-for-reading";
    private static final String WRITE = "a-token-for-writing";
    private static final String ODD = "größe \"&+%20;=\t<b>😀";
    private static final int MANY = 10_050;
    private static final byte[] LARGE_EVIDENCE = new byte[5 << 20];

    private static final Map<String, Supplier<Callable<Integer>>> COMMANDS = Map.of(
            "report", ReportCommand::new,
            "diff", DiffCommand::new,
            "flaky", FlakyCommand::new,
            "timing", TimingCommand::new,
            "alerts", AlertsCommand::new,
            "expectations", ExpectationsCommand::new,
            "export", ExportCommand::new);

    @TempDir
    static Path folder;

    private static Pipeline pipeline;
    private static WebRole web;
    private static String failed;
    private static String large;

    @BeforeAll
    static void serveAnArchive() {
        new Random(1).nextBytes(LARGE_EVIDENCE);
        try (TestArchive archive = new TestArchive(folder)) {
            fill(archive);
        }
        // A processor would judge these runs after some seconds, between two answers.
        pipeline = TestPipeline.start(new PipelineSettings(
                DataFolder.at(folder),
                Optional.empty(),
                Set.of(Role.WEB, Role.ARCHIVER),
                PipelineSettings.DEFAULT_LOST_AFTER,
                NotifyConfig.NONE));
        web = WebRole.start(
                pipeline,
                new WebSettings(
                        InetAddress.getLoopbackAddress(), 0, new Tokens(READ, WRITE), Set.of(), Optional.empty()));
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    private static void fill(TestArchive archive) {
        TestArchive.NewRun many = archive.run(1, info -> info.setSuite("large"));
        IntStream.range(0, MANY).forEach(test -> many.test("t" + test, PASS));
        KernelFinding finding = Payloads.finding("t0", FindingKind.CRASH, "it crashes");
        finding.setReproducerHash(new EvidenceWriter(many).write(LARGE_EVIDENCE));
        many.emit(finding);
        large = many.end();
        archive.run(1, info -> info.setDevice(ODD)).test(ODD, FAIL).summarise();
        for (int position = 1; position <= 3; position++) {
            String variable = "v" + position;
            TestArchive.NewRun run = archive.run(
                            position, info -> info.setProperties(Map.of("driver_variables", "1", "env.A", variable)))
                    .launch("blur", 1, "scale", "64", 100_001L * position)
                    .test("blur", position < 3 ? PASS : FAIL)
                    .test("racy", PASS, FAIL, PASS)
                    .test("slow", TIMEOUT)
                    .verdict(ODD, FAIL, verdict -> verdict.setMessage("=1+1\n\033[2J" + ODD));
            if (position == 3) {
                SampleEvidence.give(run, "blur");
            }
            failed = run.end();
        }
        Alert alert = TestArchive.alert("a1", 1, AlertState.OPEN, "blur", ODD);
        alert.setRaised(new RunReference(failed, 3L, "r3"));
        archive.add(alert);
        archive.add(TestArchive.alert("b1", 1, AlertState.RESOLVED, "racy"));
        archive.add(TestArchive.alert("c1", 1, AlertState.OPEN, "slow"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "report",
                "report --format=json",
                "report --format=junit",
                "report --format=html",
                "report --format=csv --section=builds",
                "report --device=größe --format=markdown --limit=1",
                "diff",
                "diff r1 r3 --suite=suite --device=gpu --threshold=50 --format=json",
                "flaky --suite=suite",
                "flaky racy --run=latest --format=csv",
                "flaky --groups --suite=suite --format=json",
                "timing",
                "timing scale --points --format=json",
                "alerts --all",
                "alerts --state=resolved --kind=new_failure --format=csv",
                "alerts show a1",
                "expectations fails --suite=suite --device=gpu",
                "expectations flakes --suite=suite --device=gpu"
            })
    void aCommandPrintsTheSame(String line) throws Exception {
        // A command to paste leads back to where its report came from.
        assertThat(remote(line, READ).replace("--server " + web.url(), "--data " + folder))
                .isNotBlank()
                .isEqualTo(local(line));
    }

    @ParameterizedTest
    @ValueSource(strings = {"report --suite=large --format=csv", "flaky --suite=large --class=stable --format=csv"})
    void noLimitOfARouteCutsAnAnswer(String line) throws Exception {
        assertThat(remote(line, READ)).hasLineCount(MANY + 1).isEqualTo(local(line));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "report typo",
                "report run-",
                "diff typo latest",
                "flaky --suite=typo",
                "flaky --run=0002",
                "expectations fails",
                "alerts show typo",
                "alerts ack b1",
                "export --hash=ffffffff"
            })
    void aMistakeIsRefusedInTheSameWords(String line) {
        assertThatThrownBy(() -> local(line))
                .isInstanceOfSatisfying(
                        InputException.class,
                        refusal -> assertThatThrownBy(() -> remote(line, READ))
                                .isInstanceOf(InputException.class)
                                .hasMessage(refusal.getMessage()));
    }

    @Test
    void anExportHasTheSameBytes(@TempDir Path out) throws Exception {
        local("export --out=" + out.resolve("local.json"));
        remote("export --out=" + out.resolve("remote.json"), READ);
        remote(
                "export %s --hash=%s --out=%s".formatted(large, ContentHash.of(LARGE_EVIDENCE), out.resolve("zip")),
                READ);

        assertThat(out.resolve("remote.json"))
                .hasSameBinaryContentAs(out.resolve("local.json"))
                .content(UTF_8)
                .contains("scale");
        assertThat(ContentHash.of(Files.readAllBytes(out.resolve("zip")))).isEqualTo(ContentHash.of(LARGE_EVIDENCE));
    }

    @Test
    void anAlertIsChangedOnlyWithTheWriteToken() throws Exception {
        assertThatThrownBy(() -> remote("alerts", "not-a-token-of-its-own"))
                .isInstanceOf(EnvironmentException.class)
                .hasMessageEndingWith("Check --token.");
        assertThatThrownBy(() -> remote("alerts ack c1", READ)).hasMessageContaining("use the write token");

        for (String action : List.of("ack c1 --note=größe", "mute c1 --until=2999-01-31", "clear c1")) {
            String before = local("alerts show c1");
            String printed = remote("alerts " + action, WRITE);

            assertThat(local("alerts show c1")).isNotEqualTo(before);
            assertThat(printed).isEqualTo(local("alerts " + action));
        }
    }

    @Test
    void theQuestionsOfThePageAndTheFiltersOfRunsTravelToo() {
        Questions local = new ArchiveQuestions(pipeline.database());
        Questions remote = new RemoteQuestions(asked(web.url()));
        Slice ten = Slice.first(10);
        ResultFilter any = new ResultFilter(null, null, null);
        List<Function<Questions, Object>> questions = List.of(
                q -> q.runs(RunFilter.of(Scope.ALL), Slice.ALL),
                q -> q.runs(new RunFilter(new Scope("suite", "gpu"), null, "r2", null, Outcome.FAILED, null), ten),
                q -> q.lanes(ten),
                q -> q.run(failed),
                q -> q.run("typo"),
                q -> q.alert("a1", 1),
                q -> q.jobs(ten).toString(),
                q -> q.summary(failed).toString(),
                q -> q.tests(failed, any, true, ten).toString(),
                q -> q.verdicts(failed, any, ExecutionFilter.ANY, "worst", ten).toString(),
                q -> q.execution(failed, "racy", null, 2L).toString(),
                q -> q.grid(failed, null, ten).toString(),
                q -> q.pastResults(failed, ODD, null, ten).toString(),
                q -> q.series(failed, "scale", ten).toString(),
                q -> q.alertTests("a1", ten).toString());

        questions.forEach(question -> assertThat(question.apply(remote)).isEqualTo(question.apply(local)));
        assertThatThrownBy(() -> remote.series(failed, null, Slice.ALL)).hasMessageContaining("at most 10000");
    }

    @Test
    void aFolderOnTheCommandLineBeatsTheServerOfAVariable(@TempDir Path work) {
        Launcher clpulse =
                Launcher.in(work).with("CLPULSE_SERVER", web.url().toString()).with("CLPULSE_TOKEN", READ);

        Launcher.Result asked = clpulse.ask("runs", "--limit", "3");
        Launcher.Result read = clpulse.with("CLPULSE_SERVER", "no url").ask("runs", "--limit", "3", "--data", folder);

        assertThat(asked.out()).as(asked.err()).contains(failed);
        assertThat(read).isEqualTo(asked);
    }

    @Test
    void whatStaysLocalSaysSo() {
        assertThatThrownBy(() -> run(new SqlCommand(), "SELECT 1", "--server=" + web.url()))
                .hasMessageStartingWith("sql reads only a local archive");
        assertThatThrownBy(() -> remote("export --sql=x", READ)).hasMessageStartingWith("--sql reads only a local");
        assertThatThrownBy(() -> remote("alerts test", READ)).hasMessageContaining("without --server");
        assertThatThrownBy(() -> remote("report --archive=x", READ)).hasMessageEndingWith("Give one of them.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | {"error": "no such route; /api/v1/openapi.yaml lists them"} | is too old for this question
            422 | {"error": "Unrecognized field"}                            | Use the same release on both
            200 | <html>Sign in</html>                                       | it is no clpulse server
            400 | Bad Request                                                | it is no clpulse server
            502 | Bad Gateway                                                | it is down
            """)
    void anOlderServerOrSomethingElseIsNamedAsSuch(int status, String body, String message) throws IOException {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.close();
        });
        other.start();
        try {
            Questions remote = new RemoteQuestions(
                    asked(URI.create("http://127.0.0.1:" + other.getAddress().getPort())));

            assertThatThrownBy(remote::laneNames)
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageContaining(message);
        } finally {
            other.stop(0);
        }
    }

    private static AskedServer asked(URI url) {
        return new AskedServer(new ServerClient(url, READ), TestPipeline.PATIENCE);
    }

    private static String local(String line) throws Exception {
        return run(line + " --data=" + folder);
    }

    private static String remote(String line, String token) throws Exception {
        return run("%s --server=%s --token=%s --data=%s".formatted(line, web.url(), token, folder.resolve("none")));
    }

    private static String run(String line) throws Exception {
        String[] words = line.split(" ", -1);
        return run(Objects.requireNonNull(COMMANDS.get(words[0])).get(), Arrays.copyOfRange(words, 1, words.length));
    }

    private static String run(Callable<Integer> command, String... arguments) throws Exception {
        StringWriter out = new StringWriter();
        new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out))
                .parseArgs(arguments);
        assertThat(command.call()).isZero();
        return out.toString();
    }
}

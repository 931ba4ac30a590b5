package io.clpulse.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.cli.Launcher.Running;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.read.Input;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import io.clpulse.storage.Sql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exit statuses and messages of the commands that make runs, beside a server on their data folder. */
@Tag("long")
class SessionIT {
    private static final String STARTED = "[==========] Running 2 tests from 1 test suite.\n"
            + "[ RUN      ] Maths.sin\n[       OK ] Maths.sin (1 ms)\n[ RUN      ] Maths.cos\n";
    private static final String ENDED = "[==========] 2 tests from 1 test suite ran. (2 ms total)\n";
    private static final String PASSING =
            STARTED + "[       OK ] Maths.cos (1 ms)\n" + ENDED + "[  PASSED  ] 2 tests.\n";
    private static final String FAILING = STARTED + "cos.cpp:9: Failure\nwrong\n[  FAILED  ] Maths.cos (1 ms)\n" + ENDED
            + "[  PASSED  ] 1 test.\n[  FAILED  ] 1 test, listed below:\n[  FAILED  ] Maths.cos\n";

    @TempDir
    static Path folder;

    private static Launcher clpulse;
    private static Pipeline server;

    @BeforeAll
    static void startServer() {
        clpulse = Launcher.in(folder);
        server = TestPipeline.start(clpulse.data());
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Test
    void theGateFailsOnWhatIsNewOrUnfinishedHoweverOftenItIsAsked() throws IOException {
        assertThat(gate(1, PASSING).status()).isZero();

        Result broke = gate(2, FAILING);
        assertThat(broke.status()).isOne();
        assertThat(broke.out()).containsSubsequence("FAILED", "New in this run", "Maths.cos");
        assertThat(gate(2, FAILING).status()).as("the same log again").isOne();

        assertThat(gate(3, FAILING).status()).as("a known failure").isZero();

        String cutShort = STARTED + "cos.cpp:9: Failure\nwrong\n[  FAILED  ] Maths.cos (1 ms)\n";
        assertThat(gate(4, cutShort).status())
                .as("a known failure, then nothing")
                .isOne();
        assertThat(gate(4, cutShort).status()).as("that log again").isOne();
    }

    @Test
    void aLogNeitherStandsForItselfUnderOtherListsNorBecomesItsOwnHistory() throws IOException {
        Path log = Files.writeString(folder.resolve("listed.log"), FAILING);
        Path flakes = Files.writeString(folder.resolve("flakes.txt"), "Maths.cos\n");
        Launcher gated = clpulse.with("CLPULSE_FAIL_ON", "regression").with("CLPULSE_SUITE", "listed");

        Result listed = gated.run("ingest", "--flakes", flakes, log);
        assertThat(listed.status()).as(listed.out() + listed.err()).isZero();
        assertThat(listed.out()).containsSubsequence("Excused (1)", "Maths.cos", "Gate passed");
        assertThat(gated.run("ingest", log).status()).as("without the list").isOne();
        assertThat(gated.run("ingest", "--position", 1, log).status())
                .as("with its labels")
                .isOne();
    }

    @Test
    void aGateOnSkipsComesFromTheConfigFileAndStillFailsOnAKnownFailureOrAnUnreadableFile() throws IOException {
        Path config = Files.writeString(
                folder.resolve("skips.yaml"), "options: {suite: skips, fail-on: [regression, skips]}");
        Launcher gated = clpulse.with("CLPULSE_CONFIG", config.toString());
        Path failing = Files.writeString(folder.resolve("known.log"), FAILING);
        Path skipping = Files.writeString(
                folder.resolve("skipping.log"),
                STARTED + "[  SKIPPED ] Maths.cos (1 ms)\n" + ENDED + "[  PASSED  ] 1 test.\n");

        assertThat(gated.run("ingest", "--fail-on", "", "--position", 1, failing)
                        .status())
                .isZero();
        assertThat(gated.run("ingest", "--fail-on", "skips", "--position", 2, failing)
                        .out())
                .endsWith("Gate failed: 1 run did not pass.\n");
        Result skipped = gated.run("ingest", "--base", "position:2", skipping, "absent.log");
        assertThat(skipped.status()).isEqualTo(2);
        assertThat(skipped.out()).endsWith("Gate failed: 1 new skip, 1 input could not be read.\n");
    }

    @Test
    void aKnownFlakeIsRerunUntilItPassesWhetherTheArchiveOrAServerIsAsked() throws IOException {
        for (int position = 1; position <= 8; position++) {
            RunInfo labels = RunInfo.newBuilder()
                    .setSuite("flaky")
                    .setDevice("gpu")
                    .setPosition((long) position)
                    .build();
            byte[] log = (position % 3 == 2 ? FAILING : PASSING).getBytes(UTF_8);
            TestPipeline.run(server, labels, run -> {
                try (Input input = Input.open(new ByteArrayInputStream(log), "log", null)) {
                    input.readInto(run);
                }
            });
        }
        try (WebRole web = WebRole.start(server, WebSettings.loopback(0))) {
            Launcher relayed = clpulse.with(
                            "CLPULSE_DATA", folder.resolve("relayed").toString())
                    .with("CLPULSE_SERVER", web.url().toString());

            for (Result innocent : List.of(change(clpulse, "local", 1), change(relayed, "relayed", 1))) {
                assertThat(innocent.status())
                        .as(innocent.out() + innocent.err())
                        .isZero();
                assertThat(innocent.err()).contains("Rerunning Maths.cos until it passes");
            }
            Result guilty = change(relayed, "guilty", 100);
            assertThat(guilty.status()).as(guilty.out() + guilty.err()).isOne();
            assertThat(guilty.out()).containsSubsequence("Not excused", "Maths.cos", "Gate failed");
        }
    }

    @Test
    void aServerOfTheFirstReleaseRerunsNothingAndCannotPassAGateThatItDoesNotKnow() throws IOException {
        HttpServer old = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        old.createContext("/", exchange -> {
            byte[] answer = "{\"id\": \"topic\", \"regressions\": 0, \"findings\": []}".getBytes(UTF_8);
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(
                    exchange.getRequestURI().getPath().endsWith("/reruns") ? 404 : 200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        old.start();
        try {
            Launcher relayed = clpulse.with(
                            "CLPULSE_DATA", folder.resolve("old").toString())
                    .with(
                            "CLPULSE_SERVER",
                            "http://127.0.0.1:" + old.getAddress().getPort());

            Result based = relayed.run("exec", "--fail-on", "regression", "--base", "r1", "--", "true");
            assertThat(based.status()).isEqualTo(3);
            assertThat(based.err()).contains("Nothing is rerun", "does not know --base");
            assertThat(based.out()).endsWith("Gate failed: the results were not judged.\n");
            assertThat(relayed.run("exec", "--fail-on", "skips", "--", "true").err())
                    .contains("does not know --fail-on skips");
        } finally {
            old.stop(0);
        }
    }

    @Test
    void ctrlCKeepsWhatHadFinishedEvenWhileTheInputIsSilent() throws IOException {
        String outcomes = "SELECT outcome, test_counts['pass'] FROM runs WHERE suite = 'silent'";
        try (Running ingest = clpulse.start("ingest", "--suite", "silent", "-")) {
            ingest.process().getOutputStream().write(STARTED.getBytes());
            ingest.process().getOutputStream().flush();
            await().atMost(Launcher.PATIENCE).until(() -> rows(outcomes), List.of(List.of("running", 1L))::equals);
            ingest.signal("INT");

            assertThat(ingest.finish().status()).isOne();
        }
        assertThat(rows(outcomes)).containsExactly(List.of("incomplete", 1L));
    }

    @Test
    void withoutItsBrokerACommandRunsItsTestsAndKeepsThemForFlush() throws IOException {
        Launcher remote = clpulse.with("CLPULSE_DATA", folder.resolve("remote").toString());
        Launcher other = clpulse.with("CLPULSE_DATA", folder.resolve("other").toString());
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String broker = "127.0.0.1:" + reserved.getLocalPort();
            try (Running passing = remote.start("exec", "--kafka", broker, "--", "true");
                    Running failing = other.start("exec", "--kafka", broker, "--", "false")) {
                Result passed = passing.finish();
                assertThat(passed.status()).isEqualTo(3);
                assertThat(passed.out()).contains("PASSED");
                assertThat(passed.err().lines().filter(line -> line.startsWith("clpulse: ")))
                        .singleElement()
                        .asString()
                        .contains(broker, "clpulse flush");
                assertThat(passed.err()).doesNotContain("\tat ");
                assertThat(failing.finish().status()).isOne();
            }
        }
        assertThat(Spool.list(remote.data().resolve("spool"))).hasSize(1);

        Result flushed = remote.run("flush", "--local");
        assertThat(flushed.out()).as(flushed.err()).startsWith("Flushed 1 run");
        assertThat(flushed.err()).contains("Redirected 1 run from Kafka at 127.0.0.1:");
        assertThat(remote.sql("SELECT outcome FROM runs")).singleElement().returns("passed", run -> run.get("outcome"));
    }

    @Test
    void jsonIsARowForEachRunAndNothingElse() throws IOException {
        Path log = Files.writeString(folder.resolve("json.log"), FAILING);

        assertThat(clpulse.run("ingest", "--format", "json", "--suite", "json", log)
                        .rows())
                .singleElement()
                .returns("failed", run -> run.get("outcome"))
                .returns(1, run -> run.get("regressions"));
    }

    @Test
    void aDataFolderThatCannotBeWrittenGetsOneLine() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "");

        Result result = clpulse.run("exec", "--data", file.resolve("data"), "--", "true");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).hasLineCount(1).contains("cannot write the data folder", "--data");
    }

    @Test
    void wrongUsageGetsOneLine() {
        assertUsage("Did you mean ingest?", "injest");
        assertUsage("--kafka takes HOST:PORT", "flush", "--kafka", "broker");
        assertUsage("--fail-on needs history", "exec", "--out", "a.avro", "--fail-on", "regression", "--", "true");
        assertUsage("Add processor and archiver", "serve", "--role", "web");
    }

    private static void assertUsage(String message, Object... arguments) {
        Result result = clpulse.run(arguments);
        assertThat(result.status()).as(result.err()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(message);
    }

    /** Gates a branch whose Maths.cos fails this often before it passes. */
    private static Result change(Launcher launcher, String branch, int failures) {
        String program =
                "echo >> $0.count; if [ $(wc -l < $0.count) -gt $1 ]; then echo \"$2\"; else echo \"$3\"; exit 1; fi";
        return launcher.run(
                "exec",
                "--fail-on",
                "regression",
                "--suite",
                "flaky",
                "--device",
                "gpu",
                "--branch",
                branch,
                "--",
                "sh",
                "-c",
                program,
                branch,
                failures,
                PASSING,
                FAILING);
    }

    private static Result gate(int position, String log) throws IOException {
        Path file = Files.writeString(folder.resolve(position + ".log"), log);
        return clpulse.run("ingest", "--fail-on", "regression", "--suite", "gate", "--position", position, file);
    }

    private static List<List<Object>> rows(String query) {
        return server.database().query(Sql.of(query)).rows();
    }
}

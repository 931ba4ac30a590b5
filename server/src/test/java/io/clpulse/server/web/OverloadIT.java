package io.clpulse.server.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Cost;
import io.clpulse.server.web.http.Failures;
import io.clpulse.server.web.http.QueryThreads;
import io.clpulse.server.web.http.ServerLimits;
import io.clpulse.storage.Sql;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.http.HttpServer;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class OverloadIT {
    private static final Sql ENDLESS = Sql.of("SELECT sum(hash(range)) FROM range(1000000000000000)");
    private static final long RUN_BYTES = 1 << 20;

    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;

    private final MeterRegistry metrics = new SimpleMeterRegistry();

    @BeforeAll
    static void start(@TempDir Path folder) {
        pipeline = TestPipeline.start(folder);
        ServerLimits usual = ServerLimits.STANDARD;
        web = WebRole.start(
                pipeline,
                WebSettings.loopback(0),
                new ServerLimits(
                        usual.connections(),
                        usual.streams(),
                        usual.uploads(),
                        usual.uploadBytes(),
                        usual.uploadSilence(),
                        usual.answerWait(),
                        usual.stall(),
                        usual.recentEventBytes(),
                        usual.queryTime(),
                        usual.waitingQueries(),
                        RUN_BYTES));
        api = ApiClient.of(web);
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    @Test
    void cheapQueriesPassCostlyOnesWhichEndWhenTheirClientsLeave() {
        withEndlessRoute(TestPipeline.PATIENCE.multipliedBy(2), client -> {
            try {
                List<Socket> askers = new ArrayList<>();
                for (int asker = 0; asker < 5; asker++) {
                    askers.add(client.connect("GET /endless HTTP/1.1\nHost: localhost\n\n"));
                }
                await().atMost(TestPipeline.PATIENCE).until(() -> costly("running") == 2 && costly("waiting") == 3);
                assertThat(client.fetch("GET", "/cheap").statusCode()).isEqualTo(200);
                for (Socket asker : askers) {
                    asker.close();
                }
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    @Test
    void aQueryEndsWhenItsTimeIsUp() {
        withEndlessRoute(
                Duration.ofSeconds(1),
                client -> assertThat(client.fetch("GET", "/endless"))
                        .satisfies(answer -> assertThat(answer.statusCode()).isEqualTo(504))
                        .satisfies(answer -> assertThat(answer.body()).contains("--query-timeout")));
    }

    @Test
    void anUploadOfTooManyTestsIsRefusedAtItsLimitAndCannotPass() {
        ApiClient.Answer answer = upload("huge", 5000);

        assertThat(answer.status()).isEqualTo(413);
        assertThat(answer.error()).contains("limit of 1 MiB", "-Xmx");
        assertThat(answer.json().at("/runs/0/outcome").asText()).isEqualTo("incomplete");
        upload("after", 1500).ok();
    }

    @Test
    void uploadsThatDoNotFitTogetherTakeTurns() {
        List<CompletableFuture<ApiClient.Answer>> answers = IntStream.range(0, 4)
                .mapToObj(index -> CompletableFuture.supplyAsync(
                        () -> upload("turn" + index, 1500), task -> new Thread(task).start()))
                .toList();

        assertThat(answers)
                .allSatisfy(answer -> assertThat(
                                answer.join().ok().at("/test_counts/pass").asInt())
                        .isEqualTo(1500));
    }

    @Test
    void aBrokerThatCouldNotWriteComesBackOnceItCan() throws IOException {
        upload("before", 1).ok();
        Path inTheWay = Files.createDirectory(pipeline.folder().broker().resolve("replication-offset-checkpoint.tmp"));
        await().atMost(TestPipeline.PATIENCE)
                .until(() -> pipeline.notReady().orElse("").contains("could not write"));
        api.get("/runs");

        Files.delete(inTheWay);
        await().atMost(TestPipeline.PATIENCE).until(pipeline::notReady, Optional::isEmpty);
        await().atMost(TestPipeline.PATIENCE).until(() -> upload("revived", 1).status() == 200);
    }

    @Test
    void eachMetricHasHelpText() {
        upload("measured", 1).ok();

        assertThat(pipeline.scrape().lines().filter(line -> line.startsWith("# HELP")))
                .hasSizeGreaterThan(20)
                .allMatch(line -> line.matches("# HELP \\S+ \\S.*"));
    }

    /** Checks afterwards that no costly query is left. */
    private void withEndlessRoute(Duration time, Consumer<ApiClient> visit) {
        try (QueryThreads queries =
                new QueryThreads(pipeline.database(), ServerLimits.STANDARD.withQueries(time, 10), metrics)) {
            Router router = Router.router(pipeline.vertx());
            Failures.install(router);
            router.get("/endless").respond(request -> queries.ask(request, Cost.COSTLY, () -> rowsOf(ENDLESS)));
            router.get("/cheap")
                    .respond(request -> queries.ask(request, Cost.CHEAP, () -> rowsOf(Sql.of("FROM runs"))));
            HttpServer server = pipeline.vertx()
                    .createHttpServer()
                    .requestHandler(router)
                    .listen(0, "127.0.0.1")
                    .await();
            visit.accept(new ApiClient(URI.create("http://127.0.0.1:" + server.actualPort()), api.http(), List.of()));
            await().atMost(TestPipeline.PATIENCE).until(() -> costly("running") + costly("waiting") == 0);
            server.close().await();
        }
    }

    private static String rowsOf(Sql sql) {
        return String.valueOf(pipeline.database().query(sql).rows().size());
    }

    private long costly(String state) {
        return Math.round(metrics.get("clpulse.web.queries." + state)
                .tag("cost", "costly")
                .gauge()
                .value());
    }

    private static ApiClient.Answer upload(String suite, int tests) {
        String log = IntStream.range(0, tests)
                .mapToObj(test -> "[ RUN      ] A.t%d\n[       OK ] A.t%d (0 ms)\n".formatted(test, test))
                .collect(joining(
                        "",
                        "[==========] Running %d tests from 1 test suite.\n".formatted(tests),
                        "[==========] %d tests from 1 test suite ran. (1 ms total)\n[  PASSED  ] %d tests.\n"
                                .formatted(tests, tests)));
        return api.call("POST", "/ingest?wait=true&suite=" + suite, log);
    }
}

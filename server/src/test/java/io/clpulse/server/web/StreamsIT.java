package io.clpulse.server.web;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.pass;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.Listener.Heard;
import io.clpulse.server.web.http.ServerLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Writer;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What arrives over time: uploads on their way in, and events on their way out. */
@Tag("long")
class StreamsIT {
    private static final ServerLimits SMALL = limits(TestPipeline.PATIENCE);
    private static final String FIRST_TEST = """
            [==========] Running 2 tests from 1 test suite.
            [----------] 2 tests from Blur
            [ RUN      ] Blur.Small
            [       OK ] Blur.Small (3 ms)
            [ RUN      ] Blur.Large
            """;
    private static final String THE_REST = """
            [       OK ] Blur.Large (4 ms)
            [----------] 2 tests from Blur (7 ms total)

            [==========] 2 tests from 1 test suite ran. (7 ms total)
            [  PASSED  ] 2 tests.
            """;
    private static final String LOG = FIRST_TEST + THE_REST;

    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;

    @BeforeAll
    static void start(@TempDir Path folder) {
        pipeline = TestPipeline.start(folder);
        web = WebRole.start(pipeline, WebSettings.loopback(0), SMALL);
        api = ApiClient.of(web);
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    @Test
    void aVerdictPipedThroughCurlAppearsWhileTheTestRuns() throws IOException {
        Process curl = new ProcessBuilder(
                        "curl",
                        "-sS",
                        "--noproxy",
                        "*",
                        "-T",
                        "-",
                        "-X",
                        "POST",
                        web.url() + "/api/v1/ingest?suite=board&position=4")
                .start();
        try (Listener stream = new Listener(api, "/events")) {
            Writer test = curl.outputWriter(UTF_8);
            test.append(FIRST_TEST).flush();
            JsonNode verdict = stream.awaitFirst("verdict").data();
            assertThat(verdict.get("test").asText()).isEqualTo("Blur.Small");

            String log = "/runs/" + verdict.get("run_id").asText() + "/log";
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> api.get(log).get("text").asText(), FIRST_TEST::equals);

            test.append(THE_REST).close();
            JsonNode answer = ApiClient.JSON.readTree(curl.getInputStream());
            assertThat(answer.get("run_id")).isEqualTo(verdict.get("run_id"));
            assertThat(answer.get("outcome").asText()).isEqualTo("passed");
            stream.awaitFirst("judged");
        } finally {
            curl.destroy();
        }
    }

    @Test
    void anUploadThatWaitsIsJudgedAndArchived() {
        api.call("POST", "/ingest?suite=waiting&position=1&wait=true", LOG).ok();
        JsonNode answer = api.call(
                        "POST",
                        "/ingest?suite=waiting&position=2&job=&wait=true",
                        LOG.replace("[       OK ] Blur.Large", "[  FAILED  ] Blur.Large"))
                .ok();
        assertThat(answer.get("regressions").asInt()).isOne();
        JsonNode run = api.get("/runs/" + answer.get("run_id").asText());
        assertThat(run.get("settled").asBoolean()).isTrue();
        assertThat(run.get("outcome").asText()).isEqualTo("failed");
        assertThat(run.get("job").isNull()).isTrue();
    }

    @Test
    void aBodyThatIsNoLogOpensNoRun() {
        for (ApiClient.Answer answer : List.of(
                api.call("POST", "/ingest", "a shopping list\n"),
                api.call("POST", "/ingest", ""),
                api.call("POST", "/ingest?from=word", LOG))) {
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.json().has("run_id")).isFalse();
        }
        assertThat(api.with("Content-Type", "multipart/mixed; boundary=x")
                        .call("POST", "/ingest", LOG)
                        .status())
                .isEqualTo(415);
    }

    @Test
    void aConnectionThatBreaksAfterAWholeLogCannotPass() throws IOException {
        try (Socket unused = beginUpload(api, "broken", LOG)) {
            awaitOutcome("broken", "running");
        }
        awaitOutcome("broken", "incomplete");
    }

    @Test
    void stoppingTheServerKeepsWhatAnUploadHadSent() throws IOException {
        WebRole other = WebRole.start(pipeline, WebSettings.loopback(0), SMALL);
        try (Socket upload = beginUpload(ApiClient.of(other), "stopped", FIRST_TEST)) {
            awaitOutcome("stopped", "running");
            other.close();
            assertThat(new String(upload.getInputStream().readAllBytes(), UTF_8))
                    .contains(" 503 ", "run_id");
        }
        assertThat(awaitOutcome("stopped", "incomplete").at("/test_counts/pass").asInt())
                .isOne();
    }

    @Test
    void bodiesAndUploadsPastTheirLimitsAreRefused() throws IOException {
        byte[] large = (LOG + "chatter\n".repeat(20_000)).getBytes(UTF_8);
        assertThat(api.call("POST", "/ingest", new String(large, UTF_8)).status())
                .isEqualTo(413);
        HttpResponse<String> chunked = api.send(
                "POST",
                "/api/v1/ingest?suite=large",
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)),
                HttpResponse.BodyHandlers.ofString());
        assertThat(chunked.statusCode()).isEqualTo(413);
        awaitOutcome("large", "incomplete");

        try (Socket unused = beginUpload(api, "one", FIRST_TEST);
                Socket unusedToo = beginUpload(api, "two", FIRST_TEST)) {
            awaitOutcome("one", "running");
            awaitOutcome("two", "running");
            assertThat(api.call("POST", "/ingest", LOG).error()).contains("limit of 2 uploads");
        }
        awaitOutcome("one", "incomplete");
        awaitOutcome("two", "incomplete");
    }

    @Test
    void aRunsStreamReplaysItAndEnds() {
        String id = TestPipeline.run(
                        pipeline,
                        Samples.labels("replayed", 1),
                        run -> IntStream.range(0, 500).forEach(test -> run.emit(pass("t" + test, 1))))
                .runId();
        TestPipeline.run(pipeline, Samples.labels("neighbour", 1), run -> run.emit(pass("other", 1)));
        try (Listener stream = new Listener(api, "/runs/" + id + "/events")) {
            stream.awaitEnd();
            assertThat(seqs(stream.of("verdict"), id))
                    .isEqualTo(LongStream.rangeClosed(1, 500).boxed().toList());
            assertThat(stream.of("verdict")).hasSize(500);
            assertThat(stream.of("judged")).hasSize(1);
            assertThat(stream.of("gap")).isEmpty();
        }
    }

    @Test
    void aClientResumesOnAServerThatNeverSawIt() {
        OpenRun run;
        Heard third;
        try (Listener stream = new Listener(api, "/events?types=verdict")) {
            run = pipeline.publisher().open(Samples.labels("resumed", 1), new RunInfo());
            IntStream.range(0, 10).forEach(test -> run.emit(pass("t" + test, 1)));
            third = stream.awaitAll("verdict", 10).get(2);
        }
        try (WebRole other = WebRole.start(pipeline, WebSettings.loopback(0), SMALL);
                Listener stream = new Listener(ApiClient.of(other).with("Last-Event-ID", third.id()), "/events")) {
            stream.awaitAll("verdict", 7);
            run.emit(pass("live", 1));
            run.finish(Ending.COMPLETED);
            stream.awaitFirst("finished");
            assertThat(seqs(stream.of("verdict"), run.id())).containsExactly(4L, 5L, 6L, 7L, 8L, 9L, 10L, 11L);
            pipeline.judged(run.id(), run.lastSeq()).join();
        }
    }

    @Test
    void anIdFromElsewhereIsReportedAsAGap() {
        try (Listener stream = new Listener(api.with("Last-Event-ID", "AgQG"), "/events")) {
            assertThat(stream.awaitFirst("gap").data().get("reason").asText()).contains("another cluster");
        }
        assertThat(api.with("Last-Event-ID", "no id!")
                        .call("GET", "/events", "")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void aStalledReaderIsDroppedAndResumesWithNothingMissing() throws IOException {
        int verdicts = 6000;
        String id;
        List<Heard> heard = new ArrayList<>();
        try (WebRole impatient = WebRole.start(pipeline, WebSettings.loopback(0), limits(Duration.ofSeconds(2)));
                Socket stalled = ApiClient.of(impatient)
                        .connect("GET /api/v1/events?types=verdict HTTP/1.0\nHost: localhost\n\n")) {
            assertThat(stalled.getInputStream().read()).isEqualTo('H');
            id = TestPipeline.run(
                            pipeline,
                            Samples.labels("flood", 1),
                            run -> IntStream.range(0, verdicts)
                                    .forEach(test -> run.emit(fail("t" + test, 1, "x".repeat(2000)))))
                    .runId();
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> pipeline.metrics()
                                    .counter("clpulse.web.streams.dropped")
                                    .count()
                            >= 1);
            String text = new String(stalled.getInputStream().readAllBytes(), UTF_8);
            Listener.parse(text.substring(0, text.lastIndexOf("\n\n") + 2).lines(), heard::add);
        }
        assertThat(heard.size()).isBetween(1, verdicts - 1);
        try (Listener resumed = new Listener(
                api.with("Last-Event-ID", heard.get(heard.size() - 1).id()), "/events?types=verdict")) {
            heard.addAll(resumed.awaitAll("verdict", verdicts - heard.size()));
        }
        assertThat(seqs(heard, id))
                .isEqualTo(LongStream.rangeClosed(1, verdicts).boxed().toList());
    }

    private static ServerLimits limits(Duration stall) {
        return new ServerLimits(
                100,
                8,
                2,
                100_000,
                TestPipeline.PATIENCE,
                TestPipeline.PATIENCE,
                stall,
                256 << 10,
                TestPipeline.PATIENCE,
                10,
                ServerLimits.STANDARD.runBytes());
    }

    private static Socket beginUpload(ApiClient client, String suite, String text) throws IOException {
        Socket socket =
                client.connect("POST /api/v1/ingest?suite=%s HTTP/1.1\nHost: localhost\nTransfer-Encoding: chunked\n\n"
                        .formatted(suite));
        socket.getOutputStream()
                .write("%x\r\n%s\r\n".formatted(text.length(), text).getBytes(UTF_8));
        return socket;
    }

    private static JsonNode awaitOutcome(String suite, String outcome) {
        return await().atMost(TestPipeline.PATIENCE)
                .until(
                        () -> api.items("/runs?suite=" + suite).path(0),
                        run -> run.path("outcome").asText().equals(outcome));
    }

    private static List<Long> seqs(List<Heard> events, String runId) {
        return events.stream()
                .filter(event -> event.data().get("run_id").asText().equals(runId))
                .map(event -> event.data().get("seq").asLong())
                .toList();
    }
}

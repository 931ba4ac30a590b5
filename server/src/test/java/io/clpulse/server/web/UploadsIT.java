package io.clpulse.server.web;

import static io.clpulse.server.web.ApiClient.column;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys, expectation files and archives. Each test has a job of its own, whose name is also its key and its suite. */
@Tag("long")
class UploadsIT {
    private static final String START = """
            [==========] Running 2 tests from 1 test suite.
            [ RUN      ] Blur.Small
            blur.cpp:7: Failure
            too dark
            [  FAILED  ] Blur.Small (3 ms)
            [ RUN      ] Blur.Large
            """;
    private static final String END = """
            [       OK ] Blur.Large (4 ms)
            [==========] 2 tests from 1 test suite ran. (7 ms total)
            [  PASSED  ] 1 test.
            [  FAILED  ] 1 test, listed below:
            [  FAILED  ] Blur.Small
            """;
    private static final String RED = START + END;
    private static final String GREEN = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Sum.Small
            [       OK ] Sum.Small (3 ms)
            [==========] 1 test from 1 test suite ran. (3 ms total)
            [  PASSED  ] 1 test.
            """;

    private static Path data;
    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;

    @BeforeAll
    static void start(@TempDir Path folder) {
        data = folder;
        pipeline = TestPipeline.start(folder);
        web = WebRole.start(pipeline, WebSettings.loopback(0));
        api = ApiClient.of(web);
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    @Test
    void aRepeatedKeyIsStoredOnceAndGetsTheFirstAnswer() {
        JsonNode first = keyed("twice").call("POST", route("twice"), RED).ok();
        assertThat(keyed("twice").call("POST", route("twice"), RED).ok()).isEqualTo(first);

        JsonNode judged = send("twice", RED).ok();
        assertThat(judged.get("run_id")).isEqualTo(first.get("run_id"));
        assertThat(judged.get("regressions").asInt()).isOne();
        assertThat(storedRuns("twice")).containsExactly(first.get("run_id").asText());
    }

    @Test
    void withoutAKeyEachUploadMakesARun() {
        api.call("POST", route("unkeyed") + "&wait=true", GREEN).ok();
        api.call("POST", route("unkeyed") + "&wait=true", GREEN).ok();
        assertThat(storedRuns("unkeyed")).hasSize(2);
    }

    @Test
    void aServerThatNeverSawTheKeyFindsItInTheArchive() {
        JsonNode first = send("elsewhere", RED).ok();
        Path spool = DataFolder.at(data).spools().resolve(first.get("run_id").asText() + ".spool");
        await().atMost(TestPipeline.PATIENCE).until(() -> !Files.exists(spool));
        try (WebRole other = WebRole.start(pipeline, WebSettings.loopback(0))) {
            HttpResponse<String> again = ApiClient.of(other)
                    .with("Idempotency-Key", "elsewhere")
                    .send(
                            "POST",
                            "/api/v1" + route("elsewhere") + "&wait=true",
                            BodyPublishers.ofString(RED),
                            BodyHandlers.ofString());
            assertThat(ApiClient.parse(again.body())).isEqualTo(first);
            assertThat(again.headers().firstValue("Idempotent-Replayed")).contains("true");
        }
    }

    @Test
    void aKeyNeverAnswersForAnotherUpload() {
        send("reused", GREEN).ok();
        for (ApiClient.Answer answer : List.of(
                send("reused", RED),
                send("reused", "a shopping list"),
                keyed("reused").call("POST", route("reused") + "&position=2", GREEN),
                form(keyed("reused"), "reused", "skips", "Sum", "log", GREEN))) {
            assertThat(answer.status()).as(answer.error()).isEqualTo(422);
        }
        assertThat(storedRuns("reused")).hasSize(1);
        assertThat(keyed("k".repeat(256)).call("POST", "/ingest", GREEN).error())
                .contains("1 to 255");
    }

    @Test
    void retriesWaitForAFirstAttemptThatIsStillBeingRead() throws IOException {
        try (Socket first = begin("slow")) {
            String runId = awaitRun("slow", "running");
            List<CompletableFuture<ApiClient.Answer>> retries = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> send("slow", RED), task -> new Thread(task).start()))
                    .limit(3)
                    .toList();
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> pipeline.metrics()
                                    .get("clpulse.web.uploads")
                                    .gauge()
                                    .value()
                            == 4);
            first.getOutputStream().write(END.getBytes(UTF_8));

            assertThat(retries.stream()
                            .map(retry -> retry.join().ok().get("run_id").asText()))
                    .containsOnly(runId);
            assertThat(storedRuns("slow")).containsExactly(runId);
        }
    }

    @Test
    void aRetryReplacesACutAttemptWhichExcusesNothing() throws IOException {
        try (Socket unused = begin("cut")) {
            awaitRun("cut", "running");
        }
        assertStoredWhole("cut");
    }

    @Test
    void aRetryTakesOverFromAConnectionThatDiedUnnoticed() throws IOException {
        try (Socket unused = begin("silent")) {
            awaitRun("silent", "running");
            assertStoredWhole("silent");
        }
    }

    @Test
    void neitherARefusalNorARemovedRunUsesUpAKey() {
        assertThat(send("removed", "a shopping list").status()).isEqualTo(400);
        String first = send("removed", RED).ok().get("run_id").asText();
        api.call("DELETE", "/runs/" + first, "").ok();
        assertStoredWhole("removed");
    }

    @Test
    void curlSendsSeveralExpectationFilesBeforeTheLog(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("common.txt"), "# none\n");
        Files.writeString(folder.resolve("fails.txt"), "Blur.Small,Fail\n");
        Files.writeString(folder.resolve("blur.log"), RED + GREEN);
        List<String> command = new ArrayList<>(List.of("curl", "-sS", "--noproxy", "*", "-HIdempotency-Key: curl"));
        command.addAll(List.of("-Fbaseline=@common.txt", "-Fbaseline=@fails.txt", "-Fskips=Large", "-Flog=@blur.log"));
        command.add(web.url() + "/api/v1" + route("curl") + "&wait=true");
        ProcessBuilder curl = new ProcessBuilder(command).directory(folder.toFile());

        JsonNode answer = ApiClient.JSON.readTree(curl.start().getInputStream());

        assertThat(answer.path("outcome").asText()).as(answer.toString()).isEqualTo("passed");
        assertThat(answer.get("test_counts")).isEqualTo(ApiClient.parse("{\"expected_fail\":1,\"pass\":1,\"skip\":1}"));
        assertThat(column(answer.get("runs"), "source")).containsExactly("blur.log");
        assertThat(ApiClient.JSON.readTree(curl.start().getInputStream())).isEqualTo(answer);
    }

    @Test
    void aBadFormIsRefusedWithItsCause() {
        assertThat(form(api, "bad", "flakes", "# fine\n(", "log", GREEN).error())
                .startsWith("flakes:2: not a regular");
        assertThat(form(api, "bad", "fails", "", "log", GREEN).error()).startsWith("unknown part 'fails'");
        assertThat(form(api, "bad", "skips", "x").error()).contains("no part 'log'");
        assertThat(form(api, "bad", "skips", "#".repeat((16 << 20) + 1), "log", GREEN)
                        .status())
                .isEqualTo(413);
        assertThat(storedRuns("bad")).isEmpty();
    }

    @Test
    void aPartAfterTheLogIsNotDroppedInSilence() {
        ApiClient.Answer answer = form(api, "late", "log", GREEN, "baseline", "Sum.Small,Fail");
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains("'baseline' follows the log");
        awaitRun("late", "incomplete");
    }

    @Test
    void eachLogOfAZipIsARunAndTheWorstSpeaksForAll() throws IOException {
        byte[] zip = zip("a.log", GREEN, "b.log", RED, "notes.txt", "milk, eggs", "c.log", GREEN.replace("Sum", "Max"));
        String route = route("zip") + "&source=logs.zip&wait=true";

        JsonNode answer = keyed("zip").call("POST", route, zip).ok();

        assertThat(column(answer.get("runs"), "source"))
                .containsExactly("logs.zip!/a.log", "logs.zip!/b.log", "logs.zip!/c.log");
        assertThat(column(answer.get("runs"), "outcome")).containsExactly("passed", "failed", "passed");
        assertThat(column(answer.get("passed_over"), "name")).containsExactly("logs.zip!/notes.txt");
        assertThat(answer.get("run_id")).isEqualTo(answer.at("/runs/1/run_id"));
        assertThat(answer.get("outcome").asText()).isEqualTo("failed");
        assertThat(answer.get("regressions").asInt()).isOne();
        assertThat(answer.at("/test_counts/pass").asInt()).isEqualTo(3);
        assertThat(keyed("zip").call("POST", route, zip).ok()).isEqualTo(answer);

        api.call("DELETE", "/runs/" + answer.get("run_id").asText(), "").ok();
        JsonNode again = keyed("zip").call("POST", route, zip).ok();
        assertThat(storedRuns("zip")).hasSize(3).containsAll(column(again.get("runs"), "run_id"));
    }

    @Test
    void aTarThatEndsEarlyKeepsItsJobFromPassingUntilItIsSentWhole() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            for (String log : List.of(GREEN, RED)) {
                TarArchiveEntry entry = new TarArchiveEntry(log.length() + ".log");
                entry.setSize(log.length());
                tar.putArchiveEntry(entry);
                tar.write(log.getBytes(UTF_8));
                tar.closeArchiveEntry();
            }
        }
        String route = route("tar") + "&wait=true";

        ApiClient.Answer cut = keyed("tar").call("POST", route, Arrays.copyOf(bytes.toByteArray(), 1100));

        assertThat(cut.status()).isEqualTo(400);
        assertThat(column(cut.json().get("runs"), "outcome")).containsExactly("passed", "incomplete");
        JsonNode whole = keyed("tar").call("POST", route, bytes.toByteArray()).ok();
        assertThat(column(whole.get("runs"), "outcome")).containsExactly("passed", "failed");
        assertThat(storedRuns("tar")).containsExactlyInAnyOrderElementsOf(column(whole.get("runs"), "run_id"));
    }

    @Test
    void aZipWithoutLogsIsRefused() throws IOException {
        ApiClient.Answer answer = api.call("POST", route("bare"), zip("notes.txt", "milk, eggs"));
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.json().has("run_id")).isFalse();
    }

    private static byte[] zip(String... namesAndContents) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int at = 0; at < namesAndContents.length; at += 2) {
                zip.putNextEntry(new ZipEntry(namesAndContents[at]));
                zip.write(namesAndContents[at + 1].getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    private static void assertStoredWhole(String job) {
        JsonNode retry = send(job, RED).ok();
        assertThat(retry.get("test_counts")).isEqualTo(ApiClient.parse("{\"fail\":1,\"pass\":1}"));
        assertThat(column(retry.get("marks"), "mark")).containsExactly("new");
        assertThat(storedRuns(job)).containsExactly(retry.get("run_id").asText());
        assertThat(send(job, RED).ok()).isEqualTo(retry);
    }

    private static String route(String job) {
        return "/ingest?job=%s&suite=%s".formatted(job, job);
    }

    private static ApiClient keyed(String key) {
        return api.with("Idempotency-Key", key);
    }

    private static ApiClient.Answer send(String job, String log) {
        return keyed(job).call("POST", route(job) + "&wait=true", log);
    }

    private static ApiClient.Answer form(ApiClient client, String job, String... namesAndContents) {
        StringBuilder form = new StringBuilder();
        for (int at = 0; at < namesAndContents.length; at += 2) {
            form.append("--edge\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n"
                    .formatted(namesAndContents[at], namesAndContents[at + 1]));
        }
        return client.with("Content-Type", "multipart/form-data; boundary=edge")
                .call("POST", route(job), form + "--edge--\r\n");
    }

    /** Sends the start of the red log. */
    private static Socket begin(String job) throws IOException {
        Socket socket =
                api.connect("POST /api/v1%s HTTP/1.1\nHost: localhost\nIdempotency-Key: %s\nContent-Length: %d\n\n"
                        .formatted(route(job), job, RED.length()));
        socket.getOutputStream().write(START.getBytes(UTF_8));
        return socket;
    }

    private static List<String> storedRuns(String job) {
        return column(api.items("/runs?job=" + job), "run_id");
    }

    private static String awaitRun(String job, String outcome) {
        return await().atMost(TestPipeline.PATIENCE)
                .until(
                        () -> api.items("/runs?job=" + job).path(0),
                        run -> run.path("outcome").asText().equals(outcome))
                .get("run_id")
                .asText();
    }
}

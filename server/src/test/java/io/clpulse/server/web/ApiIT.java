package io.clpulse.server.web;

import static io.clpulse.server.web.ApiClient.column;
import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.launch;
import static io.clpulse.server.web.Samples.pass;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the lane "blas", gemm doubles its time at position 13, and the last run breaks "dot" and flakes in "scan". */
class ApiIT {
    private static final int RUNS = 20;
    private static final String ODD_NAME = "a/b?c=d&e %_'\"<i>é";

    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;
    private static List<String> ids;
    private static String last;

    @BeforeAll
    static void start(@TempDir Path folder) {
        pipeline = TestPipeline.start(folder);
        web = WebRole.start(pipeline, WebSettings.loopback(0));
        api = ApiClient.of(web);
        ids = Samples.history(pipeline, "blas", RUNS - 1, (run, position) -> blas(run, position));
        last = "/runs/"
                + TestPipeline.run(pipeline, Samples.labels("blas", RUNS), run -> blas(run, RUNS))
                        .runId();
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
    }

    private static void blas(RunSink run, int position) {
        for (int iteration = 1; iteration <= 3; iteration++) {
            run.emit(launch("gemm", iteration, "sgemm", (position < 13 ? 1_000_000 : 2_000_000) + position % 3 * 1000));
            run.emit(pass("gemm", iteration));
            run.emit(launch("dot", iteration, "sdot", 500));
            run.emit(position == RUNS ? fail("dot", iteration, "off by " + iteration + ".5") : pass("dot", iteration));
            run.emit(position == RUNS && iteration == 2 ? fail("scan", 2, "raced") : pass("scan", iteration));
        }
        run.emit(Payloads.verdict(ODD_NAME, "part", 1, Status.SKIP));
        run.emit(pass(ODD_NAME, 1));
        run.emit(Payloads.notice(Severity.INFO, "built"));
        if (position == RUNS) {
            SampleEvidence.give(run, "dot");
        }
        run.emit(new Totals(10L, null, null, null));
    }

    @Test
    void theDocumentListsExactlyTheRoutesThatAreServed() {
        List<OpenApi.Operation> served = web.routes().stream()
                .filter(route -> route.getPath() != null && route.methods() != null)
                .flatMap(route -> route.methods().stream()
                        .map(method -> new OpenApi.Operation(
                                method.name(), route.getPath().replaceAll(":(\\w+)", "{$1}"))))
                .toList();
        assertThat(OpenApi.operations()).containsExactlyInAnyOrderElementsOf(served);
        assertThat(api.fetch("GET", "/api/v1/openapi.yaml").body()).startsWith("openapi: 3.1");
    }

    @Test
    void eachRouteTakesExactlyItsDocumentedParameters() {
        List<OpenApi.Operation> operations = OpenApi.operations().stream()
                .filter(operation -> operation.path().matches("/api/v1/(?!session|relay|openapi).*"))
                .toList();
        assertThat(operations).hasSizeGreaterThan(20).allSatisfy(operation -> {
            String route = operation
                    .path()
                    .substring("/api/v1".length())
                    .replace("{id}", ids.get(0))
                    .replace("{hash}", "0");
            ApiClient.Answer answer = api.call(operation.method(), route + "?misspelt=1", "");
            assertThat(answer.status()).as(route).isEqualTo(400);
            assertThat(answer.error()
                            .replace("unknown parameter 'misspelt'; this route takes ", "")
                            .split(", "))
                    .containsExactlyInAnyOrderElementsOf(
                            operation.queryParameters().isEmpty() ? List.of("none") : operation.queryParameters());
        });
    }

    @Test
    void aTestsEvidenceIsListedAndItsReproducerIsADownload() {
        JsonNode finding = api.items(last + "/findings?test=dot").get(0);
        String alert = api.items("/alerts?suite=blas&kind=new_failure")
                .get(0)
                .get("alert_id")
                .asText();
        assertThat(api.items("/alerts/" + alert + "/findings")).containsExactly(finding);
        assertThat(column(api.items(last + "/api-errors?test=dot&iteration=1"), "count"))
                .containsExactly("3");
        assertThat(column(api.items(last + "/stacks?test=dot"), "api_call")).containsExactly("clFinish");
        for (String part : List.of("findings", "builds", "api-errors", "stacks")) {
            assertThat(api.items(last + "/" + part + "?test=gemm")).isEmpty();
        }

        String evidence = "/api/v1" + last + "/evidence/";
        HttpResponse<String> source =
                api.fetch("GET", evidence + finding.at("/source/hash").asText());
        assertThat(source.body()).isEqualTo(SampleEvidence.SOURCE);
        assertThat(source.headers().firstValue("Content-Type")).contains("text/plain; charset=utf-8");
        HttpResponse<byte[]> zip = api.send(
                "GET",
                evidence + finding.at("/reproducer/hash").asText(),
                BodyPublishers.noBody(),
                BodyHandlers.ofByteArray());
        assertThat(zip.body()).isEqualTo(SampleEvidence.reproducer());
        assertThat(zip.headers().firstValue("Content-Disposition").orElseThrow())
                .matches("attachment; filename=\"reproducer-\\w+\\.zip\"");
    }

    @Test
    void evidenceThatIsNotThereIsRefusedWithTheReason() {
        JsonNode build = api.items(last + "/builds?test=dot&which=failed").get(0);

        assertThat(api.call(
                                "GET",
                                last + "/evidence/" + build.at("/options/hash").asText(),
                                "")
                        .error())
                .contains("--send-evidence");
        assertThat(api.call(
                                "GET",
                                "/runs/" + ids.get(0) + "/evidence/"
                                        + build.at("/log/hash").asText(),
                                "")
                        .status())
                .isEqualTo(404);
        assertThat(api.call("GET", last + "/evidence/..%2F_format", "").status())
                .isEqualTo(400);
    }

    @Test
    void pagesCoverAListOnce() {
        List<String> seen = new ArrayList<>();
        for (String offset = "0"; !offset.equals("null"); ) {
            JsonNode page = api.get("/runs?suite=blas&limit=7&offset=" + offset);
            seen.addAll(column(page.get("items"), "position"));
            offset = page.get("next_offset").asText();
        }
        assertThat(seen)
                .isEqualTo(IntStream.range(0, RUNS)
                        .mapToObj(back -> Integer.toString(RUNS - back))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /runs?limit=1001         | limit must be from 1 to 1000, not 1001
            /runs?offset=-1          | offset must be from 0
            /runs?limit=ten          | limit must be a whole number
            /runs?outcome=green      | outcome must be one of running, passed, failed, incomplete
            /runs?suite=a&suite=b    | given more than once
            /flaky?offset=2000000000 | this list ends after 10000 items
            /diff                    | the parameter 'after' is required
            /diff?after=nothing      | nothing is no run
            """)
    void badParametersAreRefusedWithTheReason(String route, String reason) {
        ApiClient.Answer answer = api.call("GET", route, "");
        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.error()).contains(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/failures", "/tests", "/verdicts", "/events", "/log.txt"})
    void anUnknownRunIsNotAnEmptyOne(String part) {
        assertThat(api.call("GET", "/runs/mistyped" + part, "").status()).isEqualTo(404);
    }

    @Test
    void aRunLooksTheSameFromTheTopicAndFromTheArchive() {
        OpenRun open = pipeline.publisher().open(Samples.labels("open", 1), new RunInfo());
        try (Listener stream = new Listener(api, "/events?types=run")) {
            blas(open, 1);
            assertThat(await().until(() -> api.call("GET", "/runs/" + open.id(), ""), answer -> answer.status() == 200)
                            .json()
                            .get("settled")
                            .asBoolean())
                    .isFalse();
            open.finish(Ending.COMPLETED);
            pipeline.judged(open.id(), open.lastSeq()).join();
            JsonNode streamed = await().until(
                            () -> stream.of("run").stream()
                                    .map(Listener.Heard::data)
                                    .filter(run -> run.hasNonNull("ending"))
                                    .findAny(),
                            Optional::isPresent)
                    .orElseThrow();
            assertThat(api.get("/runs/" + open.id())).isEqualTo(((ObjectNode) streamed).put("settled", true));
        }
    }

    @Test
    void failuresAreGroupedAndMarked() {
        JsonNode groups = api.items(last + "/failures");
        assertThat(column(groups, "mark")).as("a repeat is no retry").containsExactly("new", "new");
        assertThat(column(groups, "failures")).containsExactly("3", "1");
        assertThat(column(groups.get(0).get("tests"), "reason")).containsExactly("passed_before");
        assertThat(api.get(last + "/judgement").get("regressions").asInt()).isPositive();
        assertThat(column(groups.get(0).get("kernels"), "name")).containsExactly("sdot");
    }

    @Test
    void testsComeWorstFirstAndCanBeFiltered() {
        assertThat(column(api.items(last + "/tests?level=test"), "test"))
                .containsExactly("dot", "scan", ODD_NAME, "gemm");
        assertThat(column(api.items(last + "/tests?flaky=true"), "test")).containsExactly("scan");
        assertThat(column(api.items(last + "/tests?search=RACED"), "test")).containsExactly("scan");
        assertThat(column(api.items(last + "/tests?search=%25_"), "test")).containsOnly(ODD_NAME);
        assertThat(column(api.items(last + "/tests?status=pass"), "test")).containsExactly("scan", ODD_NAME, "gemm");
        assertThat(column(api.items(last + "/verdicts?test=scan&order=worst"), "iteration"))
                .containsExactly("2", "1", "3");
        assertThat(column(api.items(last + "/verdicts?status=fail&order=newest&limit=2"), "test"))
                .containsExactly("dot", "scan");
    }

    @Test
    void aTestOpensAtItsWorstExecution() {
        JsonNode worst = api.get(last + "/test?test=scan");
        assertThat(worst.get("iteration").asInt()).isEqualTo(2);
        assertThat(worst.get("flaky").asBoolean()).isTrue();
        assertThat(api.get(last + "/test?test=scan&iteration=3").get("status").asText())
                .isEqualTo("pass");
        assertThat(api.get(last + "/test?test=" + URLEncoder.encode(ODD_NAME, UTF_8))
                        .get("subtests")
                        .asInt())
                .isOne();
        assertThat(api.call("GET", last + "/test?test=scan&iteration=4", "").status())
                .isEqualTo(404);
        assertThat(column(api.items(last + "/history?test=dot&limit=3"), "status"))
                .containsExactly("fail", "pass", "pass");
    }

    @Test
    void aLongGridKeepsEachFailureVisible() {
        String id = TestPipeline.run(
                        pipeline,
                        Samples.labels("soak", 1),
                        run -> IntStream.rangeClosed(1, 1000).forEach(iteration -> {
                            run.emit(pass("calm", iteration));
                            run.emit(iteration == 777 ? fail("rare", iteration, "once") : pass("rare", iteration));
                        }))
                .runId();
        JsonNode rows = api.items("/runs/" + id + "/grid");
        assertThat(column(rows, "test")).containsExactly("rare", "calm");
        assertThat(rows.get(0).get("cells"))
                .hasSize(50)
                .filteredOn(cell -> cell.get("status").asText().equals("fail"))
                .extracting(cell -> cell.get("iteration").asInt())
                .containsExactly(777);
    }

    @Test
    void launchStampsFitAJsonReadersNumbers() {
        JsonNode launch = api.items(last + "/launches?test=dot&iteration=2").get(0);
        assertThat(Stream.of("queued_ns", "submit_ns", "start_ns", "end_ns")
                        .map(stamp -> launch.get(stamp).asLong()))
                .containsExactly(0L, 3L, 10L, 510L);
        assertThat(column(api.items(last + "/timings"), "name")).containsExactly("sgemm", "sdot");
    }

    @Test
    void trendsFlakesAndDiffsFindWhatWasPutIn() {
        JsonNode trend = api.items("/trends?suite=blas").get(0);
        assertThat(trend.get("points")).hasSize(RUNS);
        assertThat(trend.at("/steps/0/first_after/position").asInt()).isEqualTo(13);
        assertThat(column(api.items("/flaky?suite=blas"), "test")).containsExactly("scan");
        assertThat(column(api.items("/diff?suite=blas&before=r1&after=r20"), "kind"))
                .containsExactly("new_failure", "new_flake", "slower");
        assertThat(column(api.items("/diff?suite=blas&before=r1&after=r20&kind=slower"), "test"))
                .containsExactly("gemm");
    }

    @Test
    void aGreenShardOrBranchHidesNoRedShard() {
        String red = shard("0/2", null, fail("a", 1, "wrong"));
        shard("1/2", null, pass("b", 1));
        shard("0/2", "fix", pass("a", 1));
        assertThat(shardedLane().get("outcome").asText()).isEqualTo("failed");
        assertThat(shardedLane().get("run_id").asText()).isEqualTo(red);
        JsonNode job = api.items("/jobs").get(0);
        assertThat(job.get("outcome").asText()).isEqualTo("failed");
        assertThat(job.get("test_counts")).isEqualTo(ApiClient.parse("{\"fail\": 1, \"pass\": 2}"));

        shard("0/2", null, pass("a", 1));
        assertThat(shardedLane().get("outcome").asText())
                .as("after a rerun of the red shard")
                .isEqualTo("passed");
    }

    @Test
    void aLogIsPagedFromItsEndAndDownloadedWhole() {
        List<String> pieces = IntStream.range(0, 1200)
                .mapToObj(piece -> ("é" + piece).repeat(piece < 600 ? 1 : 200) + "\n")
                .toList();
        String log = "/runs/"
                + TestPipeline.run(
                                pipeline,
                                Samples.labels("talk", 1),
                                run -> pieces.forEach(piece -> run.emit(Samples.log(piece))))
                        .runId()
                + "/log";
        JsonNode page = api.get(log);
        StringBuilder text = new StringBuilder(page.get("text").asText());
        assertThat(text.length()).isLessThan(300_000);
        while (page.hasNonNull("earlier")) {
            page = api.get(log + "?before=" + page.get("earlier"));
            text.insert(0, page.get("text").asText());
        }
        assertThat(text.toString()).isEqualTo(String.join("", pieces));
        assertThat(api.fetch("GET", "/api/v1" + log + ".txt").body()).isEqualTo(text.toString());
    }

    @Test
    void anAlertIsAcknowledgedMutedAndReopened() {
        String alert = "/alerts/"
                + api.items("/alerts?suite=blas&kind=new_failure")
                        .get(0)
                        .get("alert_id")
                        .asText();
        assertThat(column(api.items(alert + "/tests"), "test")).containsExactly("dot");

        assertThat(api.call("POST", alert + "/ack?note=mine", "")
                        .ok()
                        .get("note")
                        .asText())
                .isEqualTo("mine");
        assertThat(api.items("/alerts?suite=blas&kind=new_failure&state=open")).isEmpty();
        assertThat(api.call("POST", alert + "/mute?until=2999-01-01T00:00:00Z", "")
                        .ok()
                        .get("state")
                        .asText())
                .isEqualTo("muted");
        assertThat(api.call("POST", alert + "/mute?until=2001-01-01T00:00:00Z", "")
                        .status())
                .isEqualTo(400);
        assertThat(api.call("POST", alert + "/mute?until=soon", "").status()).isEqualTo(400);
        api.call("POST", alert + "/clear", "").ok();
        assertThat(api.get(alert).get("state").asText()).isEqualTo("open");
        assertThat(api.call("POST", "/alerts/mistyped/ack", "").status()).isEqualTo(404);
    }

    private static String shard(String selection, String branch, Verdict verdict) {
        RunInfo labels = Samples.labels("sharded", 7);
        labels.setJob("nightly");
        labels.setSelection(selection);
        labels.setBranch(branch);
        return TestPipeline.run(pipeline, labels, run -> run.emit(verdict)).runId();
    }

    private static JsonNode shardedLane() {
        JsonNode lanes = api.items("/lanes");
        return lanes.get(column(lanes, "suite").indexOf("sharded"));
    }
}

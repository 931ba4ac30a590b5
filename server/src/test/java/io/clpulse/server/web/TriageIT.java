package io.clpulse.server.web;

import static io.clpulse.server.web.ApiClient.column;
import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.notify.Receiver;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.pipeline.Pipeline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes behind the views across lanes, on {@link ShardedLab}. */
@Tag("long")
class TriageIT {
    private static final List<String> SLACK = new CopyOnWriteArrayList<>();

    private static HttpServer slack;
    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;
    private static List<String> ids;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        slack = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        slack.createContext("/", exchange -> {
            SLACK.add(ApiClient.JSON
                    .readTree(exchange.getRequestBody())
                    .get("text")
                    .asText());
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        slack.start();
        URI url = URI.create("http://127.0.0.1:" + slack.getAddress().getPort());
        Receiver receiver = new Receiver(
                "chat", Receiver.Type.SLACK, url, null, null, TestPipeline.PATIENCE, Duration.ofMinutes(5));
        pipeline = TestPipeline.start(folder, new NotifyConfig(List.of(receiver), List.of(), null));
        web = WebRole.start(pipeline, WebSettings.loopback(0));
        api = ApiClient.of(web);
        ids = ShardedLab.publish(pipeline, "lab");
        messageAbout("add");
        messageAbout("mul");
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
        slack.stop(0);
    }

    @Test
    void aRevisionAJobAndAnyOfItsRunsNameTheSameBuild() {
        for (String word : List.of("revision:lab-r3", "job:lab/3", "run:" + ids.get(3), "%20lab-r3%20")) {
            JsonNode build = api.get("/build?of=" + word);
            assertThat(build.get("runs").findValuesAsText("run_id")).as(word).containsExactlyInAnyOrderElementsOf(ids);
            assertThat(build.get("awaited")).isEmpty();
            assertThat(build.get("gate").asText()).isEqualTo("failed");
        }
        assertThat(api.get("/build?of=lab-r2").get("gate").asText()).isEqualTo("passed");
        assertThat(api.call("GET", "/build?of=typo", "").status()).isEqualTo(400);
    }

    @Test
    void causesSpanDevicesWithTheNewOnesFirstAndEachExcuse() {
        JsonNode causes = api.items("/build/causes?of=lab-r3");

        assertThat(causes.valueStream()
                        .map(cause -> "%s %s %d %d"
                                .formatted(
                                        cause.at("/tests/0/test").asText(),
                                        cause.get("mark").asText(),
                                        cause.get("test_count").asInt(),
                                        cause.get("runs").size())))
                .containsExactly("add new 1 3", "mul new 1 1", "old known 1 3");
        assertThat(causes.at("/2/tests/0/failures/0/explanation").asText()).isNotBlank();
        assertThat(causes.at("/0/alerts")).hasSize(3);
        String cause = causes.at("/0/id").asText();
        assertThat(api.items("/build/failed-tests?of=lab-r3&cause=" + cause)).isEqualTo(causes.at("/0/tests"));
        assertThat(column(api.items("/runs/" + ids.get(0) + "/failures"), "id")).containsExactly(cause);
        assertThat(column(api.items("/runs/" + ids.get(0) + "/failed-tests?cause=" + cause), "test"))
                .containsExactly("add");
    }

    @Test
    void aBuildNeverPassesWhileAShardOrALaneHasNotReported() {
        BiConsumer<RunSink, RunInfo> passing = (run, labels) -> run.emit(pass(labels.getSelection(), 1));
        Samples.publish(pipeline, ShardedLab.shards("late", List.of("a", "b"), 1), passing);
        List<RunInfo> second = ShardedLab.shards("late", List.of("a", "b"), 2);

        Samples.publish(pipeline, second.subList(0, 1), passing);

        assertThat(standing("late-r2")).isEqualTo("incomplete waiting [a shard 2 of 2, b null]");
        assertThat(api.get("/diff?before=late-r1&after=late-r2").get("not_run").findValuesAsText("device"))
                .containsExactly("b");
        Samples.publish(pipeline, second.subList(1, 4), passing);
        assertThat(standing("late-r2")).isEqualTo("passed passed []");
    }

    @Test
    void yesterdaysRunOfAJobThatIsNamedAlikeEachNightDoesNotCountAsReported() {
        List<RunInfo> runs = List.of(
                Samples.labels("night", "a", 101),
                Samples.labels("night", "b", 101),
                Samples.labels("night", "a", 102));
        runs.forEach(labels -> labels.setJob("nightly"));

        Samples.publish(pipeline, runs, (run, labels) -> run.emit(pass("t", 1)));

        assertThat(standing("job:nightly")).isEqualTo("incomplete waiting [b null]");
    }

    @Test
    void aChangeShowsItsBaseAndIsKeptApartFromTheBuildThatMergedIt() {
        RunInfo change = Samples.labels("merge", "a", 202);
        change.setBase("position:201");
        Samples.publish(pipeline, List.of(Samples.labels("merge", "a", 201)), (run, labels) -> run.emit(pass("t", 1)));
        String proposed = Samples.publish(pipeline, List.of(change), (run, labels) -> run.emit(fail("t", 1, "wrong")))
                .get(0);
        Samples.publish(pipeline, List.of(Samples.labels("merge", "a", 202)), (run, labels) -> run.emit(pass("t", 1)));

        JsonNode build = api.get("/build?of=run:" + proposed);

        assertThat(build.get("change").asBoolean()).isTrue();
        assertThat(build.at("/runs/0/judgement/base/revision").asText()).isEqualTo("r201");
        assertThat(standing("run:" + proposed)).isEqualTo("failed failed []");
        assertThat(standing("revision:r202")).isEqualTo("passed passed []");
        assertThat(column(api.get("/build?of=revision:r202").get("others"), "run_id"))
                .containsExactly(proposed);
    }

    @Test
    void aTestIsFollowedAcrossDevicesAndBuilds() {
        JsonNode results = api.get("/test/results?suite=lab&test=mul&limit=2");

        assertThat(api.items("/test/suites?test=mul"))
                .extracting(JsonNode::asText)
                .containsExactly("lab");
        assertThat(column(results.get("builds"), "revision")).containsExactly("lab-r2", "lab-r3");
        assertThat(results.get("items")
                        .valueStream()
                        .filter(square -> square.hasNonNull("cause"))
                        .map(square -> square.get("device").asText() + square.get("build")))
                .containsExactly("mali1");
        assertThat(column(results.get("causes"), "message")).containsExactly("overflow in fp16");
        assertThat(column(
                        api.get("/test/results?suite=lab&test=mul&offset=" + results.get("next_offset"))
                                .get("builds"),
                        "revision"))
                .containsExactly("lab-r1");
    }

    @Test
    void aKernelHasItsTestsTimesProgramsAndFindings() {
        JsonNode devices =
                api.items("/test/times?suite=lab&test=add&kernel=scale").at("/0/devices");

        assertThat(devices.valueStream()
                        .map(line -> line.get("device").asText() + " "
                                + line.at("/points/2/value").asLong()))
                .containsExactly("arc 1000000", "mali 2000000", "radeon 3000000");
        assertThat(column(api.items("/kernel/tests?name=scale"), "devices")).containsExactly("3");
        assertThat(api.items("/kernel/programs?name=scale").findValuesAsText("device"))
                .containsExactlyInAnyOrderElementsOf(ShardedLab.DEVICES);
        assertThat(api.items("/kernel/findings?name=scale").findValuesAsText("device"))
                .containsExactly("arc");
    }

    @ParameterizedTest
    @CsvSource({
        "tests,%20MUL%20,mul",
        "kernels,cal,scale",
        "messages,fp16+overflow,mul",
        "revisions,r3+lab,lab-r3",
        "revisions,lab+%232,lab-r2"
    })
    void theSearchTakesWordsInAnyOrder(String among, String words, String found) {
        assertThat(column(api.items("/search?among=" + among + "&search=" + words), "name"))
                .containsExactly(found);
    }

    @Test
    void oneCauseOnThreeDevicesIsOneEntryAndOneMessage() {
        assertThat(entryOf("add").get("alerts").findValuesAsText("device"))
                .containsExactlyInAnyOrderElementsOf(ShardedLab.DEVICES);
        assertThat(entryOf("mul").get("alerts")).hasSize(1);
        assertThat(SLACK)
                .filteredOn(text -> text.contains("add "))
                .singleElement()
                .asString()
                .contains("3 lanes: lab on arc, lab on mali, lab on radeon");
        assertThat(api.items("/delivery-faults")).isEmpty();
    }

    @Test
    void aMessageWaitsForADeviceThatIsStillRunning() {
        List<RunInfo> before = List.of(Samples.labels("slow", "a", 1), Samples.labels("slow", "b", 1));
        Samples.publish(pipeline, before, (run, labels) -> run.emit(pass("exp", 1)));
        OpenRun slow = pipeline.publisher().open(Samples.labels("slow", "b", 2), new RunInfo());
        slow.emit(fail("exp", 1, "too large"));
        await().atMost(TestPipeline.PATIENCE)
                .until(() -> api.items("/runs?suite=slow&outcome=running").size() == 1);

        Samples.publish(
                pipeline,
                List.of(Samples.labels("slow", "a", 2)),
                (run, labels) -> run.emit(fail("exp", 1, "too large")));
        // A later alert's message shows that the notifier has seen this one.
        Samples.history(
                pipeline,
                "alone",
                2,
                (run, position) -> run.emit(position == 1 ? pass("log", 1) : fail("log", 1, "NaN")));
        assertThat(messageAbout("log")).contains("alone on");
        slow.finish(Ending.COMPLETED);

        assertThat(messageAbout("exp")).contains("2 lanes: slow on a, slow on b");
    }

    @Test
    void anEntryKeepsItsOwnerBugNotesAndActions() {
        List<String> alerts = column(entryOf("add").get("alerts"), "alert_id");
        String all = "/alerts/" + String.join(",", alerts);

        api.call("POST", all + "/note?owner=compiler+team&bug=https://bugs.example/7", "")
                .ok();
        api.call("POST", all + "/ack?note=bisecting", "").ok();
        api.call("POST", all + "/mute", "").ok();
        api.call("POST", all + "/clear", "").ok();
        api.call("POST", all + "/note?owner=", "").ok();

        assertThat(api.get("/alerts/" + alerts.get(2) + "/entry").get("alerts"))
                .hasSize(3)
                .allSatisfy(alert -> assertThat(Stream.of("state", "note", "owner", "bug")
                                .map(field -> alert.get(field).asText()))
                        .containsExactly("open", "bisecting", "null", "https://bugs.example/7"));
        assertThat(column(api.items(all + "/history"), "action"))
                .containsExactly("note", "clear", "mute", "ack", "note");
        assertThat(api.call("POST", all + "/note?bug=javascript:alert(1)", "").error())
                .contains("starts with http");
        assertThat(api.call("POST", all + ",typo/mute", "").error()).isEqualTo("no alert has the id typo");
    }

    private static String messageAbout(String test) {
        return await().atMost(TestPipeline.PATIENCE)
                .until(
                        () -> SLACK.stream()
                                .filter(text -> text.startsWith(test + " "))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static JsonNode entryOf(String test) {
        return api.items("/alert-entries?suite=lab")
                .valueStream()
                .filter(entry -> entry.at("/alerts/0/tests/0/test").asText().equals(test))
                .findAny()
                .orElseThrow();
    }

    private static String standing(String word) {
        JsonNode build = api.get("/build?of=" + word);
        return "%s %s %s"
                .formatted(
                        build.get("outcome").asText(),
                        build.get("gate").asText(),
                        build.get("awaited")
                                .valueStream()
                                .map(part -> part.get("device").asText() + " "
                                        + part.get("part").asText())
                                .toList());
    }
}

package io.clpulse.server.web;

import static io.clpulse.server.web.Samples.fail;
import static io.clpulse.server.web.Samples.labels;
import static io.clpulse.server.web.Samples.pass;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.notify.Receiver;
import io.clpulse.processors.notify.WebhookSigner;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.server.TestPipeline;
import io.clpulse.server.broker.EmbeddedBroker;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On topics of several partitions, so that a lane has one owner among several. */
@Tag("long")
class AmendRoutesIT {
    private static final List<JsonNode> TOLD = new CopyOnWriteArrayList<>();

    private static HttpServer webhook;
    private static EmbeddedBroker broker;
    private static Pipeline pipeline;
    private static WebRole web;
    private static ApiClient api;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            TOLD.add(ApiClient.JSON.readTree(exchange.getRequestBody()));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        webhook.start();
        URI url = URI.create("http://127.0.0.1:" + webhook.getAddress().getPort());
        Receiver receiver = new Receiver(
                "hook", Receiver.Type.WEBHOOK, url, new WebhookSigner("key"), null, Duration.ofSeconds(30));
        broker = EmbeddedBroker.start(folder.resolve("broker"));
        pipeline = Pipeline.start(PipelineSettings.whole(
                DataFolder.at(folder.resolve("data")),
                Optional.of(new KafkaSettings(
                        broker.address(), Map.of(), 3, Optional.empty(), KafkaSettings.DEFAULT_RETENTION)),
                new NotifyConfig(List.of(receiver), List.of(), null)));
        web = WebRole.start(pipeline, WebSettings.loopback(0));
        api = ApiClient.of(web);
    }

    @AfterAll
    static void stop() {
        web.close();
        pipeline.close();
        broker.close();
        webhook.stop(0);
    }

    @Test
    void aRemovedRunIsGoneFromTheApiAndItsAlertIsWithdrawnFromReceivers() {
        run(labels("removal", 1), false);
        String mistake = run(labels("removal", 2), true);
        awaitTold("removal", "alert.opened new_failure false");
        api.get("/runs/" + mistake);

        api.call("DELETE", "/runs/" + mistake, "").ok();

        assertThat(api.items("/alerts?suite=removal&state=open,resolved")).isEmpty();
        for (String part : List.of("", "/failures", "/log.txt", "/events")) {
            assertThat(api.call("GET", "/runs/" + mistake + part, "").status())
                    .as(part)
                    .isEqualTo(404);
        }
        assertThat(api.call("DELETE", "/runs/" + mistake, "").status()).isEqualTo(404);
        assertThat(pipeline.receipt(mistake, 0).orElseThrow().regressions()).isOne();
        awaitTold("removal", "alert.opened new_failure false", "alert.resolved new_failure true");
    }

    @Test
    void aRunThatIsGivenItsPositionRaisesTheAlertThatItCouldNot() {
        run(labels("placing", 1), false);
        RunInfo unplaced = labels("placing", 2);
        unplaced.setPosition(null);
        String runId = run(unplaced, true);
        awaitTold("placing", "alert.opened unplaced_run false");

        api.call("POST", "/runs/" + runId + "/relabel?position=2", "").ok();

        assertThat(ApiClient.column(api.items("/alerts?suite=placing"), "kind")).containsExactly("new_failure");
        awaitTold(
                "placing",
                "alert.opened unplaced_run false",
                "alert.resolved unplaced_run true",
                "alert.opened new_failure false");
    }

    @Test
    void eachLaneIsReplayedOnThePartitionThatItsRunsGoTo() {
        List<String> suites = List.of("a", "b", "c", "d");
        suites.forEach(suite -> run(labels(suite, 1), false));
        String runId = run(labels("a", 2), true);

        for (String suite : suites.subList(1, suites.size())) {
            api.call("POST", "/runs/" + runId + "/relabel?suite=" + suite, "").ok();
        }

        assertThat(pipeline.database()
                        .list(
                                Sql.of("SELECT DISTINCT suite, summary_partition FROM replays"
                                        + " JOIN (FROM runs WHERE position = 1) USING (suite, summary_partition)"
                                        + " WHERE length(suite) = 1"),
                                row -> Map.entry(row.text("suite"), row.number("summary_partition"))))
                .satisfies(owners -> assertThat(
                                owners.stream().map(Map.Entry::getValue).distinct())
                        .hasSizeGreaterThan(1))
                .map(Map.Entry::getKey)
                .containsExactlyInAnyOrderElementsOf(suites);
        assertThat(api.items("/alerts?suite=d")).hasSize(1);
    }

    @Test
    void aRelabellingThatSaysNothingOrContradictsItselfIsRefused() {
        Map.of("", "nothing to change", "job=a&clear=job", "both set and cleared", "clear=host", "must be one of")
                .forEach((query, reason) -> assertThat(api.call("POST", "/runs/latest/relabel?" + query, "")
                                .error())
                        .contains(reason));
    }

    private static String run(RunInfo labels, boolean fails) {
        return TestPipeline.run(pipeline, labels, run -> {
                    run.emit(pass("a", 1));
                    run.emit(fails ? fail("b", 1, "wrong") : pass("b", 1));
                })
                .runId();
    }

    private static void awaitTold(String suite, String... notifications) {
        await().atMost(TestPipeline.PATIENCE)
                .untilAsserted(() -> assertThat(TOLD)
                        .filteredOn(told -> told.at("/data/suite").asText().equals(suite))
                        .map(told -> String.join(
                                " ",
                                told.get("type").asText(),
                                told.at("/data/kind").asText(),
                                told.at("/data/withdrawn").asText()))
                        .containsExactlyInAnyOrder(notifications));
    }
}

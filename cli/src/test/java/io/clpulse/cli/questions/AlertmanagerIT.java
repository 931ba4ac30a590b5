package io.clpulse.cli.questions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.schemas.LocalAlertmanager;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each command starts and stops the whole pipeline, so each is a restart. */
@Tag("long")
class AlertmanagerIT {
    private static final String SECRET = "never-stored-anywhere";

    @TempDir
    Path folder;

    private final List<JsonNode> webhooks = new CopyOnWriteArrayList<>();
    private volatile boolean webhookIsUp;
    private HttpServer webhook;
    private LocalAlertmanager alertmanager;
    private Launcher clpulse;

    @BeforeEach
    void startReceivers() throws IOException {
        webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            JsonNode body = new ObjectMapper().readTree(exchange.getRequestBody());
            if (webhookIsUp) {
                webhooks.add(body);
            }
            exchange.getResponseHeaders().add("Retry-After", "60");
            exchange.sendResponseHeaders(webhookIsUp ? 204 : 503, -1);
            exchange.close();
        });
        webhook.start();
        alertmanager = new LocalAlertmanager(folder);
        Path config = Files.writeString(folder.resolve("clpulse.yaml"), """
                receivers:
                  prometheus:
                    type: alertmanager
                    url: %s
                  hook:
                    type: webhook
                    url: http://127.0.0.1:%d/${SECRET}
                    secret: ${SECRET}
                """.formatted(
                        alertmanager.url(), webhook.getAddress().getPort()));
        clpulse = Launcher.in(folder).with("CLPULSE_CONFIG", config.toString()).with("SECRET", SECRET);
    }

    @AfterEach
    void stopReceivers() {
        webhook.stop(0);
        if (alertmanager != null) {
            alertmanager.close();
        }
    }

    @Test
    void aRegressionReachesAlertmanagerOnceAndAReceiverThatWasDownMissesNothing() throws IOException {
        runKernel(1, "a + b", 0);
        assertThat(firing()).isEmpty();

        Result broken = runKernel(2, "a - b", 1);
        assertThat(firing()).hasSize(1);
        JsonNode alert = firing().get(0);
        assertThat(alert.at("/labels/alertname").asText()).isEqualTo("clpulse_new_failure");
        assertThat(alert.at("/annotations/last_good").asText()).isEqualTo("r1 (position 1)");
        assertThat(alert.at("/annotations/first_bad").asText()).isEqualTo("r2 (position 2)");
        assertThat(alert.at("/annotations/tests").asText()).contains("sum");

        runKernel(3, "a - b", 1);
        assertThat(firing()).hasSize(1);
        assertThat(firing().get(0).get("fingerprint")).isEqualTo(alert.get("fingerprint"));
        assertThat(firing().get(0).get("startsAt")).isEqualTo(alert.get("startsAt"));

        webhookIsUp = true;
        runKernel(4, "a + b", 0);
        assertThat(firing()).isEmpty();
        assertThat(webhooks)
                .extracting(body -> body.get("type").asText(), body -> body.at("/data/alert_id"))
                .containsExactly(
                        tuple("alert.opened", alert.at("/labels/alert_id")),
                        tuple("alert.resolved", alert.at("/labels/alert_id")));
        assertThat(broken.out() + broken.err()).contains("hook").doesNotContain(SECRET);
        try (Stream<Path> files = Files.walk(clpulse.data())) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().endsWith("index"))
                    .toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(SECRET))
                        .as(file.toString())
                        .isFalse();
            }
        }
    }

    @Test
    void aSampleReachesEachReceiverThatIsUp() throws IOException {
        Result result = clpulse.run("alerts", "test");

        assertThat(result.status()).isEqualTo(3);
        assertThat(result.out())
                .containsPattern("prometheus +alertmanager +delivered")
                .containsPattern("hook +webhook +failed: it answered HTTP 503");
        assertThat(firing().at("/0/annotations/summary").asText()).contains("sample");
    }

    private Result runKernel(int position, String sum, int expectedStatus) throws IOException {
        Path test = Files.writeString(folder.resolve("sum.cl"), """
                /*!
                [config]
                kernel_name: sum
                global_size: 1 0 0
                [test]
                name: small numbers
                arg_out: 0 buffer int[1] 5
                arg_in: 1 int 2
                arg_in: 2 int 3
                !*/
                kernel void sum(global int *out, int a, int b) { *out = %s; }
                """.formatted(sum));
        Result result = clpulse.run("run", test, "--position", position, "--revision", "r" + position);
        assertThat(result.status()).as(result.err()).isEqualTo(expectedStatus);
        return result;
    }

    private JsonNode firing() throws IOException {
        return new ObjectMapper().readTree(alertmanager.firing());
    }
}

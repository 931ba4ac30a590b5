package io.clpulse.processors.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.processors.notify.FakeReceiver.Request;
import io.clpulse.processors.notify.Receiver.Type;
import io.clpulse.schemas.avro.Alert;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReceiverClientTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2025-03-04T05:06:07Z"), ZoneOffset.UTC);

    private FakeReceiver receiver;

    @BeforeEach
    void startReceiver() throws IOException {
        receiver = new FakeReceiver();
    }

    @AfterEach
    void stopReceiver() {
        receiver.close();
    }

    @Test
    void theSignatureIsTheOneThatOpensslComputes() {
        for (String secret : List.of("clpulse test key", "whsec_Y2xwdWxzZSB0ZXN0IGtleQ==")) {
            assertThat(new WebhookSigner(secret).sign("id", 1_700_000_000, "{\"a\":\"é\"}"))
                    .isEqualTo("v1,REctJNRKit7eOXF/ic5rVTI5cwj3kXIaMkZE11IxySU=");
        }
    }

    @Test
    void aWebhookSignsItsIdTimeAndBody() throws Exception {
        new ReceiverClient(receiver.as(Type.WEBHOOK), CLOCK).sendSample(URI.create("https://results.example/"));

        Request request = receiver.requests.get(0);
        long timestamp = Long.parseLong(request.headers().getFirst("webhook-timestamp"));
        assertThat(timestamp).isEqualTo(CLOCK.instant().getEpochSecond());
        assertThat(request.headers().getFirst("webhook-signature"))
                .isEqualTo(FakeReceiver.SIGNER.sign(request.body().get("id").asText(), timestamp, request.text()));
        assertThat(request.headers().getFirst("Authorization")).isEqualTo("Basic dXNlcjpwQHNz");
        assertThat(request.body().get("type").asText()).isEqualTo("alert.test");
        assertThat(request.body().at("/data/url").asText()).startsWith("https://results.example/alerts/test-");
    }

    @Test
    void slackGetsNamesAsPlainTextWithinItsLimits() throws Exception {
        Alert alert = Notification.sample(CLOCK.instant(), null).alert();
        alert.setTitle("<!channel> *bold* " + "&".repeat(4000));
        alert.setDetail(" ");
        alert.getTests().get(0).setTest("<https://link.example|x>");

        new ReceiverClient(receiver.as(Type.SLACK), CLOCK)
                .send(new Notification(Notification.Event.OPENED, alert, CLOCK.instant(), null));

        Request request = receiver.requests.get(0);
        assertThat(request.text()).doesNotContain("<", ">");
        assertThat(request.body().findValuesAsText("type")).containsOnly("header", "section", "context", "plain_text");
        assertThat(request.body().at("/blocks/0/text/text").asText())
                .hasSizeLessThanOrEqualTo(150)
                .endsWith("&amp;…");
        for (JsonNode text : request.body().findParents("emoji")) {
            assertThat(text.get("text").asText()).isNotBlank().hasSizeLessThanOrEqualTo(3000);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, false, removed or relabelled", "false, true, no longer run"})
    void aWithdrawnAlertOrATestThatIsGoneHasNotRecovered(boolean withdrawn, boolean gone, String reason) {
        Alert alert = Notification.sample(CLOCK.instant(), null).alert();
        alert.setWithdrawn(withdrawn);
        alert.getTests().get(0).setRecovered(true);
        alert.getTests().get(0).setGone(gone);
        Notification end = new Notification(Notification.Event.RESOLVED, alert, CLOCK.instant(), null);

        assertThat(SlackPayload.of(end).toString()).contains(reason).doesNotContain("Resolved", "recovered");
        assertThat(AlertmanagerPayload.of(end, CLOCK.instant()).toString())
                .contains(reason)
                .doesNotContain("recovered");
        assertThat(WebhookPayload.of(end).toString())
                .contains("\"recovered\":false", "\"withdrawn\":" + withdrawn, "\"gone\":" + gone);
    }

    @ParameterizedTest
    @CsvSource({"wrong_output, finding wrong_output in kernel blur", ", without blur"})
    void everyReceiverIsToldATestsKernel(String finding, String words) {
        Alert alert = Notification.sample(CLOCK.instant(), null).alert();
        alert.getTests().get(0).setFinding(finding);
        alert.getTests().get(0).setKernel("blur");
        Notification opened = new Notification(Notification.Event.OPENED, alert, CLOCK.instant(), null);

        assertThat(SlackPayload.of(opened).toString()).contains("sample-test: " + words);
        assertThat(AlertmanagerPayload.of(opened, CLOCK.instant()).toString()).contains("sample-test: " + words);
        JsonNode test = WebhookPayload.of(opened).at("/data/tests/0");
        assertThat(test.get("kernel").asText()).isEqualTo("blur");
        assertThat(test.get("finding").textValue()).isEqualTo(finding);
    }

    @Test
    void alertmanagersPathIsAddedOnce() {
        for (String url : List.of("http://host/am", "http://host/am/", "http://host/am/api/v2/alerts")) {
            assertThat(AlertmanagerPayload.endpoint(URI.create(url))).hasToString("http://host/am/api/v2/alerts");
        }
    }

    @Test
    void retryAfterMayBeADateAndIsCapped() {
        receiver.willAnswer(503, Map.of("Retry-After", "Tue, 04 Mar 2025 05:06:37 GMT"));
        receiver.willAnswer(429, Map.of("Retry-After", "999999999"));
        receiver.willAnswer(429, Map.of("Retry-After", "soon"));
        Receiver slack = receiver.as(Type.SLACK);

        assertThat(List.of(failure(slack), failure(slack), failure(slack)))
                .extracting(DeliveryException::retryAfter)
                .containsExactly(Duration.ofSeconds(30), Duration.ofHours(1), Duration.ZERO);
    }

    @Test
    void aRedirectIsNotFollowedAndNoFailureQuotesTheUrl() {
        receiver.willAnswer(307, Map.of("Location", "/elsewhere"));
        receiver.willAnswer(FakeReceiver.SILENCE, Map.of());

        assertThat(failure(receiver.as(Type.SLACK)))
                .hasMessage("it answered HTTP 307")
                .hasNoCause();
        assertThat(failure(receiver.as(Type.SLACK, Duration.ofMillis(200))))
                .hasMessage("it did not answer within 200 ms")
                .hasNoCause();
        assertThat(receiver.requests).extracting(Request::path).containsOnly("/hidden");
        assertThat(receiver.as(Type.SLACK)).hasToString("team");
    }

    private static DeliveryException failure(Receiver receiver) {
        return assertThrows(DeliveryException.class, () -> new ReceiverClient(receiver, CLOCK).sendSample(null));
    }
}

package io.clpulse.processors.notify;

import static io.clpulse.schemas.avro.AlertState.OPEN;
import static io.clpulse.schemas.avro.AlertState.RESOLVED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.processors.notify.NotifyConfig.Route;
import io.clpulse.processors.notify.Receiver.Type;
import io.clpulse.schemas.avro.AlertKind;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NotifierTest {
    private final Map<String, String> stored = new ConcurrentHashMap<>();
    private final DeliveryRecords records = new KeptInMemory(stored);
    private final FakeAlerts alerts = new FakeAlerts();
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
    void anAlertIsAnnouncedWhenItOpensGrowsAndResolvesAndNeverAgain() throws Exception {
        for (int testCount : List.of(1, 1, 2)) {
            alerts.add("a", OPEN, testCount);
            restartAndDeliver(Type.WEBHOOK);
        }
        alerts.add("a", RESOLVED, 2);
        restartAndDeliver(Type.WEBHOOK);
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened", "a-v3-updated", "a-v4-resolved");
    }

    @Test
    void whatHappensWhileAReceiverIsDownArrivesInOrderUnderTheSameId() throws Exception {
        alerts.add("a", OPEN, 1);
        receiver.willAnswer(503, Map.of());
        assertThatThrownBy(() -> restartAndDeliver(Type.WEBHOOK)).hasMessage("it answered HTTP 503");
        alerts.add("a", RESOLVED, 1);
        alerts.add("b", OPEN, 1);
        stored.merge("team.log", "\nb 1 1", String::concat);

        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened", "a-v1-opened", "a-v2-resolved", "b-v1-opened");
    }

    @Test
    void aFailingReceiverIsOnRecordUntilItTakesItsMessages() throws Exception {
        alerts.add("a", OPEN, 1);
        receiver.willAnswer(503, Map.of());

        assertThatThrownBy(() -> restartAndDeliver(Type.WEBHOOK)).isInstanceOf(DeliveryException.class);
        assertThat(DeliveryFault.read(records, "team").orElseThrow())
                .extracting(DeliveryFault::pending, DeliveryFault::reason)
                .containsExactly(1, "it answered HTTP 503");

        restartAndDeliver(Type.WEBHOOK);
        assertThat(DeliveryFault.read(records, "team")).isEmpty();
    }

    @Test
    void aNewReceiverHearsWhatIsOpenAndNotThePast() throws Exception {
        alerts.add("over", OPEN, 1);
        alerts.add("over", RESOLVED, 1);
        alerts.add("open", OPEN, 1);
        alerts.add("open", OPEN, 2);

        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("open-v2-opened");
    }

    @Test
    void theLogThatTheFirstReleaseAppendedToStillCounts() throws Exception {
        alerts.add("a", OPEN, 1);
        alerts.add("a", OPEN, 2);
        alerts.add("a", RESOLVED, 2);
        stored.put("team.log", "\na 1 1;\na 2 2;\na 3 -");

        restartAndDeliver(Type.WEBHOOK);
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v3-resolved");
    }

    @Test
    void aDeliveryRewritesLittleHoweverManyAlertsThereWere() throws Exception {
        restartAndDeliver(Type.WEBHOOK);
        for (int alert = 0; alert < 1000; alert++) {
            alerts.add("muted-" + alert, OPEN, 1);
            alerts.silenced.add("muted-" + alert);
        }
        alerts.add("a", OPEN, 1);
        restartAndDeliver(Type.WEBHOOK);
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened");
        assertThat(stored.get("team.recent")).isEqualTo("\na 1 1;");
        assertThat(stored.get("team.log").strip()).hasLineCount(1000);
    }

    @Test
    void aNotifierThatWakesAfterAHandOverDoesNotSwallowTheEndOfWhatTheOtherAnnounced() throws Exception {
        ReceiverUpdater frozen = updater(config(Type.WEBHOOK));
        frozen.deliver(false);
        alerts.add("a", OPEN, 1);
        restartAndDeliver(Type.WEBHOOK);
        alerts.silenced.add("a");
        frozen.deliver(false);
        alerts.add("a", RESOLVED, 1);
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened", "a-v2-resolved");
    }

    @Test
    void aLateWriteOfTheFormerNotifierIsRepaired() throws Exception {
        ReceiverUpdater current = updater(config(Type.WEBHOOK));
        alerts.add("a", OPEN, 1);
        current.deliver(false);
        stored.put("team.recent", "\na 1 -1;");
        current.deliver(false);
        alerts.add("a", RESOLVED, 1);
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened", "a-v2-resolved");
    }

    @Test
    void aRefusedMessageHoldsUpNoOtherAndIsTriedAgain() throws Exception {
        alerts.add("a", OPEN, 1);
        alerts.add("b", OPEN, 1);
        receiver.willAnswer(400, Map.of());

        assertThatThrownBy(() -> restartAndDeliver(Type.WEBHOOK)).hasMessage("it answered HTTP 400");
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened", "b-v1-opened", "a-v1-opened");
    }

    @Test
    void aMutedAlertWaitsForTheEndOfItsMute() throws Exception {
        alerts.add("a", OPEN, 1);
        alerts.silenced.add("a");
        restartAndDeliver(Type.WEBHOOK);
        assertThat(receiver.ids()).isEmpty();

        alerts.silenced.clear();
        restartAndDeliver(Type.WEBHOOK);

        assertThat(receiver.ids()).containsExactly("a-v1-opened");
    }

    @Test
    void alertmanagerIsRemindedUnderTheSameLabelsUntilAnAcknowledgementEndsTheAlert() throws Exception {
        alerts.add("a", OPEN, 1);
        restartAndDeliver(Type.ALERTMANAGER);
        restartAndDeliver(Type.ALERTMANAGER);
        alerts.silenced.add("a");
        restartAndDeliver(Type.ALERTMANAGER);
        restartAndDeliver(Type.ALERTMANAGER);

        assertThat(receiver.requests)
                .extracting(request ->
                        Instant.parse(request.body().at("/0/endsAt").asText()).isAfter(Instant.now()))
                .containsExactly(true, true, false);
        assertThat(receiver.requests.stream()
                        .map(request -> request.body().at("/0/labels"))
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aRouteMustFitSuiteDeviceAndKind() throws Exception {
        alerts.add("wanted", OPEN, 1);
        alerts.add("kind", OPEN, 1).setKind(AlertKind.SLOWDOWN);
        alerts.add("suite", OPEN, 1).setSuite("a sample suite");
        alerts.add("device", OPEN, 1).setDevice("other");
        Route route = new Route(
                Pattern.compile("sample.*"),
                Pattern.compile(".* device"),
                Set.of(AlertKind.NEW_FAILURE),
                Set.of("team"));

        deliver(new NotifyConfig(List.of(receiver.as(Type.WEBHOOK)), List.of(route), null));

        assertThat(receiver.ids()).containsExactly("wanted-v1-opened");
    }

    @Test
    void retriesWaitForRetryAfterAndThenBackOff() {
        alerts.add("a", OPEN, 1);
        receiver.willAnswer(429, Map.of("Retry-After", "1"));
        receiver.willAnswer(500, Map.of());

        try (Notifier notifier =
                Notifier.start(config(Type.WEBHOOK), alerts, records, new SimpleMeterRegistry(), Clock.systemUTC())) {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                notifier.wake();
                return receiver.requests.size() == 3;
            });
        }

        assertThat(receiver.requests).hasSize(3);
        for (int attempt = 1; attempt < 3; attempt++) {
            assertThat(Duration.ofNanos(receiver.requests.get(attempt).nanoTime()
                            - receiver.requests.get(attempt - 1).nanoTime()))
                    .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        }
    }

    private NotifyConfig config(Type type) {
        return new NotifyConfig(List.of(receiver.as(type)), List.of(), null);
    }

    private void restartAndDeliver(Type type) throws Exception {
        deliver(config(type));
    }

    private void deliver(NotifyConfig config) throws Exception {
        updater(config).deliver(false);
    }

    private ReceiverUpdater updater(NotifyConfig config) {
        return new ReceiverUpdater(
                config, config.receivers().get(0), alerts, records, new SimpleMeterRegistry(), Clock.systemUTC());
    }
}

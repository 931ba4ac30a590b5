package io.clpulse.processors.notify;

import static io.clpulse.schemas.avro.AlertState.OPEN;
import static io.clpulse.schemas.avro.AlertState.RESOLVED;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.notify.AlertSource.Outstanding;
import io.clpulse.processors.notify.DeliveryPlan.Step;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatheringTest {
    private final FakeAlerts alerts = new FakeAlerts();
    private final Receiver receiver =
            new Receiver("chat", Receiver.Type.SLACK, URI.create("http://127.0.0.1"), null, null, Duration.ZERO);
    private final DeliveryJournal journal = new DeliveryJournal(new KeptInMemory(), receiver);
    private final Gathering gathering = new Gathering(alerts, journal, Duration.ofMinutes(15));

    @BeforeEach
    void hearOfThePastToo() throws IOException {
        journal.record(Map.of());
    }

    @Test
    void aCauseWaitsForADeviceThatStillRunsAndIsToldOnceWithAllItsLanes() throws IOException {
        add("a", OPEN, 1);
        alerts.outstanding.add(new Outstanding(new Lane("sample suite", "b"), true));
        assertThat(toldAt(0)).isEmpty();
        assertThat(toldAt(600)).isEmpty();

        add("b", OPEN, 1);

        assertThat(toldAt(601)).containsExactly("OPENED [a, b] without []");
        assertThat(toldAt(602)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false,30", "true,900"})
    void aDeviceThatNeverReportsDelaysItOnlySoLong(boolean running, int seconds) throws IOException {
        add("a", OPEN, 1);
        alerts.outstanding.add(new Outstanding(new Lane("sample suite", "b"), running));

        assertThat(toldAt(0)).isEmpty();
        assertThat(toldAt(seconds - 1)).isEmpty();
        assertThat(toldAt(seconds)).containsExactly("OPENED [a] without [b]");
    }

    @Test
    void aProcessThatEndsHoldsNothingBack() throws IOException {
        add("a", OPEN, 1);
        alerts.outstanding.add(new Outstanding(new Lane("sample suite", "b"), true));

        assertThat(told(0, true)).containsExactly("OPENED [a] without [b]");
    }

    @Test
    void aLateLaneIsNewsOnlyWithMoreTestsAndTheEndIsToldWhenTheLastLaneRecovers() throws IOException {
        add("a", OPEN, 1);
        assertThat(toldAt(0)).hasSize(1);
        add("b", OPEN, 1);
        assertThat(toldAt(1)).isEmpty();
        add("c", OPEN, 2);
        assertThat(toldAt(2)).containsExactly("UPDATED [a, b, c] without []");
        add("a", RESOLVED, 1);
        add("c", RESOLVED, 2);
        assertThat(toldAt(3)).isEmpty();
        add("b", RESOLVED, 1);
        assertThat(toldAt(4)).containsExactly("RESOLVED [a, b, c] without []");
    }

    @Test
    void whatOpenedAndEndedDuringAnOutageIsToldInThatOrder() throws IOException {
        for (AlertState state : List.of(OPEN, RESOLVED)) {
            add("a", state, 1);
            add("b", state, 1);
        }

        assertThat(toldAt(0)).extracting(line -> line.split(" ", 2)[0]).containsExactly("OPENED", "RESOLVED");
    }

    private void add(String device, AlertState state, int tests) {
        Alert alert = alerts.add(device, state, tests);
        alert.setDevice(device);
        alert.setCause("one cause");
    }

    private List<String> toldAt(int second) throws IOException {
        return told(second, false);
    }

    private List<String> told(int second, boolean hurry) throws IOException {
        DeliveryPlan plan =
                new DeliveryPlan(new NotifyConfig(List.of(receiver), List.of(), null), receiver, journal, false);
        alerts.versions().forEach(plan::add);
        List<String> told = new ArrayList<>();
        for (Bulletin bulletin :
                gathering.due(plan.steps(), alerts.versions(), version -> true, Instant.ofEpochSecond(second), hurry)) {
            bulletin.event(journal)
                    .ifPresent(event -> told.add("%s %s without %s"
                            .formatted(event, devices(bulletin.lanes()), devices(bulletin.outstanding()))));
            journal.record(bulletin.steps().stream()
                    .collect(toMap(step -> step.version().alertId(), Step::after)));
        }
        return told;
    }

    private static List<String> devices(List<Lane> lanes) {
        return lanes.stream().map(Lane::device).toList();
    }
}

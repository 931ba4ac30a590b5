package io.clpulse.storage;

import static io.clpulse.schemas.avro.AlertState.OPEN;
import static io.clpulse.schemas.avro.AlertState.RESOLVED;
import static io.clpulse.storage.Records.TIME;
import static io.clpulse.storage.Records.alert;
import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.judged;
import static io.clpulse.storage.Records.run;
import static io.clpulse.storage.Records.summary;
import static io.clpulse.storage.Records.tests;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Heartbeat;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewsTest {
    private Archive archive;
    private Database database;

    @BeforeEach
    void open(@TempDir Path directory) {
        archive = Archive.open(directory.resolve("it's [a] *x=y?"));
        database = Database.open(archive.directory());
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void everyViewAnswersOnAnEmptyArchive() {
        List<String> views = database.list(Sql.of("SHOW TABLES"), row -> row.text("name"));

        assertThat(views).contains("runs", "verdicts", "launches", "test_summaries", "alerts");
        views.forEach(view -> assertThat(rows("FROM " + view)).isEmpty());
    }

    @Test
    void everyEventHasOneRow() {
        store(
                Topic.EVENTS,
                event("r", 0, new TestStarted("t", null, 1)),
                event("r", 1, Records.launch(100)),
                event("r", 2, Payloads.measurement("t", null, 1, "build_time", 1.5, "ns")),
                event("r", 3, Payloads.verdict("t", "s", 2, Status.EXPECTED_FAIL)),
                event("r", 4, Payloads.notice(Severity.FAILURE, "boom")),
                event("r", 5, new LogChunk(ByteBuffer.wrap(new byte[] {-1, 0, 7}))),
                event("r", 6, new Heartbeat()),
                event("r", 7, new RunFinished(Ending.COMPLETED)));

        assertThat(rows("SELECT list(kind ORDER BY seq) FROM events"))
                .containsExactly(
                        "[[test_started, launch, measurement, verdict, notice, log_chunk, heartbeat, run_finished]]");
        assertThat(rows("SELECT time, test, subtest, iteration, status, message, retry FROM verdicts"))
                .containsExactly("[2025-03-04T05:06:07.008Z, t, s, 2, expected_fail, null, false]");
        assertThat(rows("SELECT name, value FROM measurements")).containsExactly("[build_time, 1.5]");
        assertThat(rows("SELECT detail->>'ending' FROM run_events WHERE seq = 7"))
                .containsExactly("[completed]");
        assertThat(database.list(Sql.of("FROM logs"), row -> row.bytes("gzip"))).containsExactly(new byte[] {-1, 0, 7});
    }

    @Test
    void deviceTimeIsStampedElseReportedElseUnknown() {
        Launch backwards = Records.launch(100);
        backwards.setEndNs(99L);
        Launch reported = Payloads.launch(null, null, 1, "unknown");
        reported.setReportedNs(7L);
        Launch overflowing = Records.launch(Long.MIN_VALUE + 20);
        overflowing.setEndNs(Long.MAX_VALUE);
        store(
                Topic.EVENTS,
                event("r", 0, Records.launch(100)),
                event("r", 1, backwards),
                event("r", 2, reported),
                event("r", 3, overflowing));

        assertThat(rows("SELECT device_ns FROM launches ORDER BY seq"))
                .containsExactly("[50]", "[null]", "[7]", "[null]");
    }

    @Test
    void aSummaryVersionShowsOnlyOnceWhole() {
        byte[] closing = summary("r", 9, 2, 3, run(Outcome.FAILED));
        byte[] first = summary("r", 9, 0, 3, tests("a"));
        store(Topic.SUMMARIES, summary("r", 0, 0, 1, run(Outcome.RUNNING)), first, closing, first);

        assertThat(rows("SELECT outcome FROM runs")).containsExactly("[running]");
        assertThat(rows("FROM test_summaries")).isEmpty();

        store(Topic.SUMMARIES, first, summary("r", 9, 1, 3, tests("b")), closing);

        assertThat(rows("SELECT outcome, summary_offset FROM runs")).containsExactly("[failed, 2]");
        assertThat(rows("SELECT test, failed_iterations FROM test_summaries ORDER BY test"))
                .containsExactly("[a, [1, 3]]", "[b, [1, 3]]");
    }

    @Test
    void aLowerVersionThatArrivesLaterChangesNothing() {
        byte[] running = summary("r", 2, 0, 1, run(Outcome.RUNNING));
        store(Topic.SUMMARIES, summary("r", 9, 0, 2, tests("new")), summary("r", 9, 1, 2, run(Outcome.PASSED)));
        store(Topic.SUMMARIES, running, running);
        store(Topic.SUMMARIES, summary("r", 5, 0, 2, tests("old")), summary("r", 5, 1, 2, run(Outcome.INCOMPLETE)));

        assertThat(rows("SELECT version, outcome FROM runs")).containsExactly("[9, passed]");
        assertThat(rows("SELECT test FROM test_summaries")).containsExactly("[new]");
    }

    @Test
    void compactionDropsOnlyProgressThatNoViewShows() {
        store(
                Topic.SUMMARIES,
                summary("r", 2, 0, 1, run(Outcome.RUNNING)),
                summary("r", 3, 0, 1, run(Outcome.INCOMPLETE)));
        byte[] progress = summary("r", 4, 0, 1, run(Outcome.RUNNING));
        store(Topic.SUMMARIES, progress, progress, summary("r", 9, 1, 2, run(Outcome.PASSED)));

        archive.compact();

        assertThat(rows("SELECT version, outcome FROM runs")).containsExactly("[4, running]");
        assertThat(rows("SELECT DISTINCT version FROM stored_run_versions ORDER BY 1"))
                .containsExactly("[3]", "[4]", "[9]");
    }

    @Test
    void listsAndMapsComeBackAsSuch() {
        store(Topic.SUMMARIES, summary("r", 1, 0, 1, run(Outcome.PASSED)));
        store(Topic.ALERTS, judged("r", 1), judged("r", 1), judged("r", 0), judged("r", 0));

        assertThat(rows("SELECT suite, device, properties, test_counts['pass'], notices, totals_tests FROM runs"))
                .containsExactly("[unknown, unknown, {it's=a \"b\"}, 2, "
                        + "[{severity=warning, message=hot, test=null, location=null}], null]");
        assertThat(rows("SELECT run_version, findings[1].kind, findings[1].tests FROM judgements ORDER BY 1"))
                .containsExactly("[0, new_failure, [a]]", "[1, new_failure, [a]]");
    }

    @Test
    void anAlertVersionShowsOnlyOnceWhole() {
        Alert head = alert("x", 2, OPEN, "a");
        Alert tail = alert("x", 2, OPEN, "b");
        head.setTestCount(2);
        tail.setTestCount(2);
        tail.setPart(1);
        storeAlerts(TIME, alert("x", 1, OPEN, "a"), head, head);

        assertThat(rows("SELECT version, test FROM alerts")).containsExactly("[1, a]");

        storeAlerts(TIME, tail);

        assertThat(rows("SELECT version, test, first_bad_position, raised_position, changes FROM alerts ORDER BY test"))
                .containsExactly("[2, a, 7, 8, [driver: 1, then \"2\"]]", "[2, b, 7, 8, [driver: 1, then \"2\"]]");
    }

    @Test
    void speedupsAreNoAlertsAndAnAlertNeedsNoTest() {
        Alert faster = alert("faster", 1, OPEN, "a");
        faster.setKind(AlertKind.SPEEDUP);
        storeAlerts(TIME, faster, alert("lost", 1, OPEN));

        assertThat(rows("SELECT alert_id, test FROM alerts")).containsExactly("[lost, null]");
        assertThat(rows("SELECT alert_id FROM speedups")).containsExactly("[faster]");
    }

    @Test
    void theLatestActionSetsTheState() {
        storeAlerts(TIME, alert("x", 1, OPEN, "a"));

        assertThat(stateAfter(AlertAction.ACK, null)).isEqualTo("acknowledged");
        assertThat(stateAfter(AlertAction.MUTE, null)).isEqualTo("muted");
        assertThat(stateAfter(AlertAction.CLEAR, null)).isEqualTo("open");
        assertThat(stateAfter(AlertAction.MUTE, Instant.now().plusSeconds(3600)))
                .isEqualTo("muted");
        assertThat(stateAfter(AlertAction.MUTE, TIME)).isEqualTo("open");
    }

    @Test
    void anAcknowledgementLapsesWhenTheAlertResolves() {
        storeAlerts(TIME, alert("x", 1, OPEN, "a"));
        archive.recordAlertAction(List.of("x"), AlertAction.ACK, null, null);
        Instant later = Instant.now().plusSeconds(60);
        storeAlerts(later, alert("x", 2, RESOLVED, "a"));

        assertThat(rows("SELECT state FROM alerts")).containsExactly("[resolved]");

        storeAlerts(later, alert("x", 3, OPEN, "a"));

        assertThat(rows("SELECT state FROM alerts")).containsExactly("[open]");
    }

    @Test
    void aLeadingCommentAsksForNoViewAndHidesNone() {
        assertThat(Views.neededBy(Sql.of("-- Of all runs,\n-- without alerts.\rFROM gaps"))
                        .tables())
                .containsExactly("gaps");
        assertThat(Views.neededBy(Sql.of("SELECT '--' FROM gaps")).tables()).containsExactly("gaps");
    }

    @Test
    void parametersAreBoundAsValues() {
        store(Topic.EVENTS, event("r'; --", 0, Payloads.verdict("t", null, 1, Status.FAIL)));

        assertThat(Records.rows(
                        database,
                        "SELECT seq FROM verdicts WHERE run_id = $1 AND time = $2 AND status = $3"
                                + " AND list_contains($4, test) AND $5::TEXT IS NULL",
                        "r'; --",
                        TIME,
                        Status.FAIL,
                        List.of("t", "u"),
                        null))
                .containsExactly("[0]");
    }

    private String stateAfter(AlertAction action, Instant until) {
        archive.recordAlertAction(List.of("x"), action, until, "why");
        return database.list(Sql.of("FROM alerts"), row -> row.text("state")).get(0);
    }

    private void storeAlerts(Instant time, Alert... alerts) {
        for (Alert alert : alerts) {
            store(Topic.ALERTS, Records.judgement("r", 1, time, alert));
        }
    }

    private void store(Topic topic, byte[]... values) {
        Records.store(archive, topic, values);
    }

    private List<String> rows(String query) {
        return Records.rows(database, query);
    }
}

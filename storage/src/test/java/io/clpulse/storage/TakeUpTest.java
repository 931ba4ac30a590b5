package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.LaterRelease;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Judgement;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.tables.TakeUp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TakeUpTest {
    private final LaterRelease later = LaterRelease.ofEvents();
    private final Event verdict = LaterRelease.event("run", 0, Payloads.verdict("add", null, 1, Status.CRASH));
    private Archive archive;
    private Database database;

    @BeforeEach
    void open(@TempDir Path directory) {
        archive = Archive.open(directory);
        database = archive.openDatabase();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aDeferredEventCountsAsArchivedAndGetsItsRowOnceFromTheReleaseThatKnowsIt() {
        WriterSchemas.learn(later.announcement());
        byte[] unknown = later.encode(verdict, LaterRelease.symbol("status", "ODD"));
        Records.store(archive, Topic.EVENTS, unknown, unknown);
        TakeUp.Reject reject = onlyReject(Topic.EVENTS);
        assertThat(archive.rejects().wholeUpTo("run")).isZero();

        assertThat(takeUp(reject, unknown)).isFalse();
        assertThat(rows("FROM verdicts")).isEmpty();
        assertThat(onlyReject(Topic.EVENTS)).isEqualTo(reject);

        assertThat(takeUp(reject, Codec.events().encode(verdict))).isTrue();
        assertThat(takeUp(reject, Codec.events().encode(verdict))).isTrue();
        assertThat(rows("SELECT status FROM verdicts")).containsExactly("[crash]");
        assertThat(rows("FROM rejects")).isEmpty();
        assertThat(rows("SELECT run_id FROM taken_up")).containsExactly("[run]");
        assertThat(rows("SELECT fingerprint FROM later_schemas"))
                .containsExactly("[%016x]".formatted(later.fingerprint()));
    }

    @Test
    void ofTwoServersThatTakeUpOneRecordOnlyOneStoresIt() {
        byte[] value = later.encode(verdict);
        Records.store(archive, Topic.EVENTS, value);
        TakeUp.Reject reject = onlyReject(Topic.EVENTS);
        WriterSchemas.learn(later.announcement());

        try (TakeUp slow = archive.rejects().startTakeUp()) {
            assertThat(slow.add(reject, value)).isTrue();
            assertThat(rows("FROM rejects")).hasSize(1);
            assertThat(takeUp(reject, value)).isTrue();
            assertThat(slow.commit()).isFalse();
        }

        assertThat(rows("SELECT status FROM verdicts")).containsExactly("[crash]");
        assertThat(rows("FROM rejects")).isEmpty();
    }

    @Test
    void summariesKeepTheirPlaceOnTheTopicAndAlertsAreTakenUpToo() {
        LaterRelease summaries = new LaterRelease(Summary.getClassSchema());
        LaterRelease judgements = new LaterRelease(Judgement.getClassSchema());
        byte[] summary = summaries.encode(new Summary("run", 1L, 0, 1, Records.TIME, Records.run(Outcome.FAILED)));
        byte[] alert = judgements.encode(
                new Judgement("run", 1L, "first", 0, 1L, Records.TIME, Records.alert("a", 1, AlertState.OPEN, "add")));
        Records.store(
                archive, Topic.SUMMARIES, Records.summary("other", 1, 0, 1, Records.run(Outcome.PASSED)), summary);
        Records.store(archive, Topic.ALERTS, alert);
        WriterSchemas.learn(summaries.announcement());
        WriterSchemas.learn(judgements.announcement());

        assertThat(takeUp(onlyReject(Topic.SUMMARIES), summary)).isTrue();
        assertThat(takeUp(onlyReject(Topic.ALERTS), alert)).isTrue();

        assertThat(rows("SELECT outcome, summary_topic_id, summary_offset FROM runs WHERE run_id = 'run'"))
                .containsExactly("[failed, first, 1]");
        assertThat(rows("SELECT alert_id, state FROM alerts")).containsExactly("[a, open]");
        assertThat(rows("FROM rejects")).isEmpty();
    }

    private boolean takeUp(TakeUp.Reject reject, byte[] value) {
        try (TakeUp takeUp = archive.rejects().startTakeUp()) {
            boolean taken = takeUp.add(reject, value);
            assertThat(takeUp.commit()).isTrue();
            return taken;
        }
    }

    private TakeUp.Reject onlyReject(Topic topic) {
        List<TakeUp.Reject> rejects = database.list(
                Sql.of("FROM rejects WHERE topic = ?"),
                row -> new TakeUp.Reject(row.instant("time"), topic, "first", 0, row.number("kafka_offset")),
                topic.topicName());
        assertThat(rejects).hasSize(1);
        return rejects.get(0);
    }

    private List<String> rows(String query) {
        return Records.rows(database, query);
    }
}

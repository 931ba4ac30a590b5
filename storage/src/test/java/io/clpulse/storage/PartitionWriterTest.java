package io.clpulse.storage;

import static io.clpulse.schemas.Topic.ALERTS;
import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.schemas.Topic.SUMMARIES;
import static io.clpulse.storage.Records.TIME;
import static io.clpulse.storage.Records.append;
import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.launch;
import static io.clpulse.storage.Records.launches;
import static io.clpulse.storage.Records.run;
import static io.clpulse.storage.Records.store;
import static io.clpulse.storage.Records.summary;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionWriterTest {
    private Archive archive;
    private Database database;
    private PartitionWriter writer;

    @BeforeEach
    void open(@TempDir Path directory) {
        archive = Archive.open(directory);
        database = Database.open(directory);
        writer = archive.writer(EVENTS, "first", 0);
    }

    @AfterEach
    void close() {
        writer.close();
        database.close();
    }

    @Test
    void nothingShowsOrStaysWithoutACommit() {
        append(writer, launches("r", 0, 9));

        assertThat(rows("FROM launches")).isEmpty();

        writer.close();

        assertThat(archive.directory().resolve("_staging")).isEmptyDirectory();
        assertThat(archive.archivedOffset(EVENTS, "first", 0)).isZero();
    }

    @Test
    void aRunResentToARecreatedTopicIsStoredOnce() {
        store(archive, EVENTS, launches("r", 0, 4));
        Archive reopened = Archive.open(archive.directory());
        try (PartitionWriter recreated = reopened.writer(EVENTS, "second", 3)) {
            assertThat(recreated.nextOffset()).isZero();
            append(recreated, launches("r", 0, 6));
            append(recreated, launches("r", 0, 7));
            recreated.commit();
        }

        assertThat(rows("SELECT list(seq ORDER BY seq) FROM launches")).containsExactly("[[0, 1, 2, 3, 4, 5, 6, 7]]");
        assertThat(reopened.counters().repeats()).isEqualTo(12);
    }

    @Test
    void aResendFillsAHoleBelowTheHighestSeq() {
        store(archive, EVENTS, launches("r", 3, 4));
        store(archive, EVENTS, launches("r", 0, 4));

        assertThat(rows("SELECT list(seq ORDER BY seq) FROM launches")).containsExactly("[[0, 1, 2, 3, 4]]");
    }

    @Test
    void aListenerHearsOfABatchOnceItCanBeRead() {
        List<Object> seen = new ArrayList<>();
        archive.counters().onCommit(() -> seen.addAll(rows("SELECT count(*) FROM launches")));

        store(archive, EVENTS, launches("r", 0, 4));

        assertThat(seen).containsExactly("[5]");
    }

    @Test
    void theLoserOfARaceDropsItsBatchAndMovesToWhereTheArchiveStands() {
        append(writer, launches("r", 0, 9));
        store(Archive.open(archive.directory()), EVENTS, launches("r", 0, 3));

        assertThat(writer.commit()).isFalse();
        assertThat(writer.nextOffset()).isEqualTo(4);
        assertThat(archive.counters().lostRaces()).isOne();

        writer.append(10, launches("r", 10, 10)[0]);
        append(writer, launches("r", 4, 10));

        assertThat(writer.commit()).isTrue();
        assertThat(rows("SELECT count(*), count(DISTINCT seq) FROM launches")).containsExactly("[11, 11]");
        assertThat(rows("FROM gaps")).isEmpty();
    }

    @Test
    void undecodableRecordsKeepTheirBytesAndStopNothing() {
        byte[] good = launches("r", 0, 0)[0];
        byte[] torn = Arrays.copyOf(good, good.length - 1);
        byte[] unknown = good.clone();
        unknown[5]++;
        append(writer, torn, unknown, null, event("r", -1, launch(1)), good);
        writer.commit();

        assertThat(database.list(Sql.of("FROM rejects ORDER BY kafka_offset"), row -> row.text("reason")))
                .zipSatisfy(
                        List.of("damaged Event", "unknown Event schema", "not Avro", "seq is -1"),
                        (reason, start) -> assertThat(reason).startsWith(start));
        assertThat(database.list(Sql.of("FROM rejects WHERE kafka_offset = 0"), row -> row.bytes("value")))
                .containsExactly(torn);
        assertThat(rows("SELECT seq FROM launches")).containsExactly("[0]");
        assertThat(archive.counters().rejects()).isEqualTo(4);
    }

    @Test
    void aGapInOffsetsIsRecordedAndCounted() {
        writer.append(0, launches("r", 0, 0)[0]);
        writer.append(7, launches("r", 7, 7)[0]);
        writer.commit();

        assertThat(rows("SELECT topic, topic_id, kafka_partition, first_offset, last_offset FROM gaps"))
                .containsExactly("[clpulse.events, first, 0, 1, 6]");
        assertThat(archive.counters().gaps()).isOne();
    }

    @Test
    void aBrokenClockStillLeavesReadableRows() {
        for (int seq = 0; seq < 80; seq++) {
            append(writer, event("r", seq, TIME.plus(Duration.ofDays(seq % 40)), launch(seq)));
        }
        append(writer, event("r", 80, Instant.ofEpochMilli(Long.MIN_VALUE), launch(1)));
        append(writer, event("r", 81, Instant.ofEpochMilli(Long.MAX_VALUE), launch(1)));

        assertThat(writer.isFull()).isTrue();
        assertThat(writer.commit()).isTrue();
        assertThat(rows("SELECT count(*), min(time), max(time) FROM launches"))
                .containsExactly("[82, 1970-01-01T00:00:00Z, 9999-12-31T23:59:59.999Z]");
    }

    @Test
    void aRunIsSettledOnlyWithEveryEventItsWholeSummaryAndItsJudgement() {
        append(writer, event("r", 0, launch(1)));
        assertThat(writer.holdsEndOfRun()).isFalse();
        append(writer, event("r", 2, new RunFinished(Ending.COMPLETED)));
        assertThat(writer.holdsEndOfRun()).isTrue();
        writer.commit();
        store(archive, EVENTS, event("r", 1, launch(1)), event("holed", 0, launch(1)), event("holed", 2, launch(1)));
        store(
                archive,
                SUMMARIES,
                summary("r", 5, 1, 2, run(Outcome.PASSED)),
                summary("holed", 5, 0, 1, run(Outcome.PASSED)));
        store(archive, ALERTS, Records.judged("r", 5), Records.judged("holed", 5));

        assertThat(archive.isJudged("holed", 5)).isTrue();
        assertThat(archive.isJudged("holed", 7)).isFalse();
        assertThat(archive.isJudged("r", 5)).isFalse();
        assertThat(archive.isSettled("r", 2)).isFalse();

        store(archive, SUMMARIES, summary("r", 5, 0, 2, Records.tests("a")));

        assertThat(archive.isSettled("r", 2)).isTrue();
        assertThat(archive.isSettled("r", 3)).isFalse();
        assertThat(archive.isSettled("holed", 2)).isFalse();
    }

    private List<String> rows(String query) {
        return Records.rows(database, query);
    }
}

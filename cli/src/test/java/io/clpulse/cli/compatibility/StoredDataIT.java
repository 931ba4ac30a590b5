package io.clpulse.cli.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.cli.Launcher.Result;
import io.clpulse.iceberg.IcebergSettings;
import io.clpulse.iceberg.IcebergTables;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.IntegrityCheck;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens what each release stored, as scripts/make-fixture wrote it. A fixture is never changed. */
@Tag("long")
class StoredDataIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TypeReference<List<Map<String, Object>>> ROWS = new TypeReference<>() {};
    private static final String TABLES_OF_TWO_SCHEMAS = """
            SELECT parse_path(file_name)[-3] FROM (
                SELECT file_name, list((name, type, repetition_type, converted_type) ORDER BY name, type) AS columns
                FROM parquet_schema(%s) WHERE type IS NOT NULL GROUP BY file_name)
            GROUP BY 1 HAVING count(DISTINCT columns) > 1
            """;

    @TempDir
    Path folder;

    static List<Path> fixtures() throws IOException {
        return list(Path.of("src/test/resources/io/clpulse/cli/compatibility").toAbsolutePath(), ".tar.gz");
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void compactionGivesItsArchiveBoundsAndOneSchemaAndChangesNoAnswer(Path fixture) throws Exception {
        unpack(fixture);
        Launcher clpulse = Launcher.in(folder);
        Path archive = clpulse.data().resolve("archive");

        Result compacted = clpulse.run("compact");

        assertThat(compacted.status()).as(compacted.err()).isZero();
        assertViewsAreAsRecorded(archive);
        assertItsFailuresGetMarks(archive);
        assertThat(IntegrityCheck.of(ArchiveSite.of(archive)).problems()).isEmpty();
        assertThat(CommitLog.open(ArchiveSite.of(archive)).files())
                .filteredOn(
                        file -> Set.of("launches", "verdicts", "run_versions").contains(file.table()))
                .isNotEmpty()
                .allMatch(file -> file.bounds().runs() != null);
        // The empty file of each table comes from the archiver's writer, and the others from compaction's.
        String files = "'" + archive + "/[a-z]*/*/*.parquet'";
        try (Database database = Database.open(archive)) {
            assertThat(column(database, TABLES_OF_TWO_SCHEMAS.formatted(files))).isEmpty();
            assertThat(column(database, "SELECT DISTINCT encodings FROM parquet_metadata(%s)".formatted(files)))
                    .isNotEmpty()
                    .noneMatch(encodings -> encodings.toString().contains("BYTE_STREAM_SPLIT"));
        }
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itsArchiveKafkaLogSpoolAndRecordingOpenWhole(Path fixture) throws Exception {
        unpack(fixture);
        Launcher clpulse = Launcher.in(folder);
        assertViewsAreAsRecorded(clpulse.data().resolve("archive"));
        assertLogDecodes(clpulse.data(), Topic.EVENTS, Codec.events());
        assertLogDecodes(clpulse.data(), Topic.SUMMARIES, Codec.summaries());
        assertLogDecodes(clpulse.data(), Topic.ALERTS, Codec.judgements());

        assertItsFailuresGetMarks(clpulse.data().resolve("archive"));

        Result ingested = clpulse.run("ingest", "recording.avro");

        assertThat(ingested.status()).as(ingested.err()).isZero();
        try (Database database = Database.open(clpulse.data().resolve("archive"))) {
            assertThat(column(database, "SELECT outcome FROM runs WHERE position = 3 OR suite = 'recorded'"))
                    .as("the spooled run and the recorded one")
                    .containsExactly("passed", "passed");
            assertThat(column(database, "SELECT state FROM alerts"))
                    .as("the old alert, which the spooled run fixes")
                    .containsExactly("resolved");
            assertThat(column(
                            database,
                            "SELECT count(*) FROM launches JOIN runs USING (run_id) WHERE suite = 'recorded'"))
                    .containsExactly(recordedLaunches());
            assertThat(column(database, "SELECT topic FROM rejects UNION ALL SELECT topic FROM gaps"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itsIcebergTablesHaveOneSchemaBeforeAnyCompaction(Path fixture) throws Exception {
        unpack(fixture);
        Path archive = folder.resolve("data/archive");
        try (IcebergTables tables =
                new IcebergTables(Archive.open(archive), IcebergSettings.IN_ARCHIVE, Clock.systemUTC())) {
            tables.follow(() -> false);
        }

        try (Database database = Database.open(archive)) {
            for (String table :
                    List.of("launches", "verdicts", "runs", "test_summaries", "timing_summaries", "alerts")) {
                String files = "'%s/_iceberg/clpulse/%s/data/*.parquet'".formatted(archive, table);
                assertThat(column(database, TABLES_OF_TWO_SCHEMAS.formatted(files)))
                        .isEmpty();
                assertThat(column(
                                database,
                                "SELECT DISTINCT converted_type FROM parquet_schema(%s) WHERE name = 'time'"
                                        .formatted(files)))
                        .containsExactly("TIMESTAMP_MICROS");
                assertThat(column(database, "SELECT (run_id, time)::VARCHAR FROM " + files))
                        .containsExactlyInAnyOrderElementsOf(
                                column(database, "SELECT (run_id, time)::VARCHAR FROM " + table));
            }
        }
    }

    private void unpack(Path fixture) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("tar", "-xf", fixture.toString(), "-C", folder.toString())
                        .start()
                        .waitFor())
                .isZero();
    }

    private void assertViewsAreAsRecorded(Path archive) throws IOException {
        try (Database database = Database.open(archive)) {
            for (Path file : list(folder.resolve("views"), ".json")) {
                String view = file.getFileName().toString().replace(".json", "");
                List<Map<String, Object>> recorded = JSON.readValue(file.toFile(), ROWS);
                List<Map<String, Object>> found = JSON.readValue(
                        JSON.writeValueAsString(
                                database.query(Sql.of("FROM " + view)).objects()),
                        ROWS);
                recorded.stream()
                        .limit(1)
                        .forEach(old -> found.forEach(row -> row.keySet().retainAll(old.keySet())));

                assertThat(found).as(view).containsExactlyInAnyOrderElementsOf(recorded);
            }
        }
    }

    private static void assertItsFailuresGetMarks(Path archive) {
        try (Questions questions = new ArchiveQuestions(Database.open(archive))) {
            StoredAlert alert = questions
                    .alerts(Scope.ALL, StoredAlert.UNRESOLVED, Set.of(), Slice.ALL)
                    .listed()
                    .get(0);
            Run broken = questions.findRun(alert.firstBad().runId(), Scope.ALL);
            assertThat(questions.failures(broken, 10).listed())
                    .flatMap(FailureGroup::tests)
                    .isNotEmpty()
                    .allSatisfy(test -> {
                        assertThat(test.mark()).isEqualTo(Mark.NEW);
                        assertThat(test.reason()).isEqualTo(Reason.NOTHING_PASSED);
                    });
        }
    }

    /** Reads the segments itself, because a broker would drop them as older than its retention. */
    private static void assertLogDecodes(Path data, Topic topic, Codec<?> codec)
            throws IOException, UndecodableException {
        int values = 0;
        for (Path segment : list(data.resolve("kafka").resolve(topic.topicName() + "-0"), ".log")) {
            try (FileRecords records = FileRecords.open(segment.toFile(), false)) {
                for (Record record : records.records()) {
                    codec.decode(Utils.toArray(record.value()));
                    values++;
                }
            }
        }
        assertThat(values).as(topic.topicName()).isPositive();
    }

    private long recordedLaunches() throws IOException {
        long launches = 0;
        try (DataFileReader<GenericRecord> events =
                new DataFileReader<>(folder.resolve("recording.avro").toFile(), new GenericDatumReader<>())) {
            for (GenericRecord event : events) {
                launches += ((GenericRecord) event.get("payload"))
                                .getSchema()
                                .getName()
                                .equals("Launch")
                        ? 1
                        : 0;
            }
        }
        return launches;
    }

    private static List<Object> column(Database database, String query) {
        return database.list(Sql.of(query), row -> row.cells().get(0));
    }

    private static List<Path> list(Path directory, String ending) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            List<Path> found =
                    files.filter(file -> file.toString().endsWith(ending)).toList();
            assertThat(found).as("%s files in %s", ending, directory).isNotEmpty();
            return found;
        }
    }
}

package io.clpulse.query.archive;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.EvidencePiece.Availability;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.InARun;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredApiError;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.StoredFinding;
import io.clpulse.query.questions.StoredStack;
import io.clpulse.schemas.ErrorCodes;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.FindingKind;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.EvidenceStore.ChunkState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers one question about findings, builds, API errors or stacks, with the state of the evidence that it names. */
final class RunEvidence {
    private static final Sql FINDINGS = load("findings.sql");
    private static final Sql ALERT_FINDINGS = load("alert-findings.sql");
    private static final Sql BUILDS = load("builds.sql");
    private static final Sql API_ERRORS = load("api-errors.sql");
    private static final Sql STACKS = load("stacks.sql");
    private static final Sql KERNEL_BUILDS = load("kernel-builds.sql");
    private static final Sql KERNEL_FINDINGS = load("kernel-findings.sql");
    private static final Sql PIECES = load("pieces.sql");
    private static final List<Status> FAILURES =
            Arrays.stream(Status.values()).filter(Statuses::isFailure).toList();

    private final Database database;
    private final Map<Given, EvidencePiece> pieces = new HashMap<>();

    /** A run shows only what it sent itself, whatever other runs have stored. */
    private record Given(String runId, String hash) {}

    RunEvidence(Database database) {
        this.database = database;
    }

    Found<StoredFinding> findings(String runId, @Nullable String test, Slice slice) {
        return findings(rows(FINDINGS, slice, runId, test));
    }

    Found<StoredFinding> alertFindings(String alertId, Slice slice) {
        return findings(rows(ALERT_FINDINGS, slice, alertId));
    }

    Found<StoredBuild> builds(String runId, ExecutionFilter of, StoredBuild.Which which, Slice slice) {
        List<Row> rows = PrunedRuns.aboutFailures(
                database,
                List.of(runId),
                BUILDS,
                sql -> rows(sql, slice, runId, of.test(), of.subtest(), of.iteration(), which, FAILURES));
        return builds(rows);
    }

    List<InARun<StoredBuild>> buildsOf(String kernel, Slice slice) {
        List<Row> rows = rows(KERNEL_BUILDS, slice, kernel);
        return inRuns(rows, builds(rows).listed());
    }

    List<InARun<StoredFinding>> findingsAgainst(String kernel, Slice slice) {
        List<Row> rows = rows(KERNEL_FINDINGS, slice, kernel);
        return inRuns(rows, findings(rows).listed());
    }

    Found<StoredApiError> apiErrors(String runId, ExecutionFilter of, Slice slice) {
        return found(
                PrunedRuns.aboutFailures(
                        database,
                        List.of(runId),
                        API_ERRORS,
                        sql -> rows(sql, slice, runId, of.test(), of.subtest(), of.iteration(), FAILURES)),
                row -> new StoredApiError(
                        row.textOrNull("test"),
                        row.text("api_call"),
                        row.number("error"),
                        row.text("error_name"),
                        row.number("count")));
    }

    Found<StoredStack> stacks(String runId, ExecutionFilter of, Slice slice) {
        return found(
                rows(STACKS, slice, runId, of.test(), of.subtest(), of.iteration()),
                row -> new StoredStack(
                        row.textOrNull("test"),
                        row.textOrNull("subtest"),
                        row.numberOrNull("iteration"),
                        row.textOrNull("message"),
                        row.textOrNull("api_call"),
                        row.textOrNull("stack"),
                        row.number("count")));
    }

    List<EvidencePiece> startingWith(String runId, String start) {
        return given(runId, List.of(), start);
    }

    private <T> List<InARun<T>> inRuns(List<Row> rows, List<T> items) {
        List<String> ids = rows.stream().map(StoredRuns::id).toList();
        StoredRuns runs = StoredRuns.among(database, ids, Scope.ALL);
        return IntStream.range(0, ids.size())
                .boxed()
                .flatMap(
                        at -> runs.cited(ids.get(at)).map(run -> new InARun<>(runs.shown(run), items.get(at))).stream())
                .toList();
    }

    private Found<StoredBuild> builds(List<Row> rows) {
        lookUp(rows, List.of("source_hash", "options_hash", "log_hash"));
        return found(rows, this::build);
    }

    private Found<StoredFinding> findings(List<Row> rows) {
        lookUp(rows, List.of("detail_hash", "source_hash", "reproducer_hash"));
        return found(
                rows,
                row -> new StoredFinding(
                        row.text("run_id"),
                        row.text("test"),
                        Names.parse(FindingKind.class, row.text("kind")),
                        row.text("summary"),
                        row.textOrNull("kernel"),
                        row.textOrNull("build_id"),
                        row.numberOrNull("launch_index"),
                        row.textOrNull("reference"),
                        row.textOrNull("notes"),
                        piece(row, "detail_hash"),
                        piece(row, "source_hash"),
                        piece(row, "reproducer_hash")));
    }

    private StoredBuild build(Row row) {
        Long error = row.numberOrNull("error");
        return new StoredBuild(
                row.text("build_id"),
                row.textOrNull("test"),
                row.number("test_count"),
                Names.parse(ProgramForm.class, row.text("form")),
                row.text("api_call"),
                error,
                error == null ? null : ErrorCodes.describe(error.intValue()),
                row.flag("in_flight"),
                row.flag("behind_failure"),
                AnswerRows.texts(row, "kernels"),
                piece(row, "source_hash"),
                piece(row, "options_hash"),
                piece(row, "log_hash"));
    }

    private void lookUp(List<Row> rows, List<String> columns) {
        rows.stream().collect(groupingBy(row -> row.text("run_id"))).forEach((runId, ofRun) -> {
            List<String> hashes = ofRun.stream()
                    .flatMap(row -> columns.stream().map(row::textOrNull))
                    .filter(Objects::nonNull)
                    .toList();
            given(runId, hashes, null).forEach(piece -> pieces.put(new Given(runId, piece.hash()), piece));
        });
    }

    private @Nullable EvidencePiece piece(Row row, String column) {
        String hash = row.textOrNull(column);
        return hash == null
                ? null
                : pieces.getOrDefault(
                        new Given(row.text("run_id"), hash), EvidencePiece.of(hash, Availability.INCOMPLETE, null));
    }

    private List<EvidencePiece> given(String runId, List<String> hashes, @Nullable String start) {
        List<Row> rows = database.ofRuns(List.of(runId)).list(PIECES, row -> row, runId, hashes, start);
        Set<String> stored = database.evidence()
                .holding(rows.stream().map(row -> row.text("hash")).toList());
        return rows.stream()
                .map(row -> EvidencePiece.of(row.text("hash"), availability(row, stored), row.number("size_bytes")))
                .toList();
    }

    private static Availability availability(Row row, Set<String> stored) {
        List<ChunkState> states = AnswerRows.texts(row, "states").stream()
                .map(state -> Names.parse(ChunkState.class, state))
                .toList();
        if (states.contains(ChunkState.SENT) && row.number("sent_bytes") == row.number("size_bytes")) {
            return stored.contains(row.text("hash")) ? Availability.STORED : Availability.PRUNED;
        }
        if (states.contains(ChunkState.OVERSIZED)) {
            return Availability.OVERSIZED;
        }
        if (states.contains(ChunkState.WITHHELD)) {
            return Availability.WITHHELD;
        }
        return states.contains(ChunkState.DAMAGED) ? Availability.DAMAGED : Availability.INCOMPLETE;
    }

    private List<Row> rows(Sql sql, Slice slice, @Nullable Object... parameters) {
        return database.list(sql, row -> row, ArchiveQuestions.paged(slice, parameters));
    }

    private static <T> Found<T> found(List<Row> rows, Function<Row, T> item) {
        return new Found<>(
                rows.stream().map(item).toList(),
                rows.isEmpty() ? 0 : rows.get(0).number("matching"));
    }

    private static Sql load(String name) {
        return Sql.load(RunEvidence.class, name);
    }
}

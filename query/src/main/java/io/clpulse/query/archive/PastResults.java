package io.clpulse.query.archive;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a test gave in the runs around one. Their labels come from the lane's listing, so the runs are read once. */
final class PastResults {
    private static final Sql RESULTS = Sql.load(PastResults.class, "history.sql");
    private static final List<String> LABELS =
            List.of("revision", "position", "branch", "driver_version", "started_at");

    private PastResults() {}

    static Table of(Database database, String runId, String test, @Nullable String subtest, Slice slice) {
        List<LaneRun> runs = StoredRuns.withId(database, runId)
                .map(run -> StoredRuns.in(database, Scope.of(run.lane())).mainAndBranchOf(run))
                .orElse(List.of());
        List<String> ids = StoredRuns.ids(runs);
        // Most tests are in most runs, so the latest runs are tried first.
        long enough = (long) slice.offset() + slice.limit();
        List<String> latest = ids.subList((int) Math.max(0, ids.size() - enough - enough / 4), ids.size());
        Table results = database.ofRuns(latest).query(RESULTS, ArchiveQuestions.paged(slice, latest, test, subtest));
        if (results.rows().size() < slice.limit() && latest.size() < ids.size()) {
            results = database.ofRuns(ids).query(RESULTS, ArchiveQuestions.paged(slice, ids, test, subtest));
        }
        return labelled(results, runs);
    }

    /** The labels follow the first column, which is the run's id. */
    private static Table labelled(Table results, List<LaneRun> runs) {
        Map<@Nullable Object, RunInfo> byId = new HashMap<>();
        runs.forEach(run -> byId.put(run.runId(), run.info()));
        List<String> columns = new ArrayList<>(results.columns());
        columns.addAll(1, LABELS);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> result : results.rows()) {
            RunInfo info = Objects.requireNonNull(byId.get(result.get(0)));
            List<@Nullable Object> row = new ArrayList<>();
            row.add(result.get(0));
            row.add(info.getRevision());
            row.add(info.getPosition());
            row.add(info.getBranch());
            row.add(info.getDriverVersion());
            row.add(info.getStartedAt() == null ? null : info.getStartedAt().toString());
            row.addAll(result.subList(1, result.size()));
            rows.add(row);
        }
        return new Table(columns, rows);
    }
}

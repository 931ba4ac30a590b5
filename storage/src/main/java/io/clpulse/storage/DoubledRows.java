package io.clpulse.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Finds events and test summaries that are stored twice, a few runs at a time, so that memory stays bounded. */
final class DoubledRows {
    private static final Sql DOUBLED = Sql.load(DoubledRows.class, "doubled-rows.sql");
    private static final long ROWS_AT_ONCE = 2_000_000;

    private DoubledRows() {}

    /** @param rowsByRun with the runs that share files together */
    static List<ArchiveProblem> in(Database database, Map<String, Long> rowsByRun) {
        List<ArchiveProblem> problems = new ArrayList<>();
        for (List<String> runIds : shares(rowsByRun)) {
            problems.addAll(database.ofRuns(runIds).list(DOUBLED, DoubledRows::problem, runIds));
        }
        return problems;
    }

    private static List<List<String>> shares(Map<String, Long> rowsByRun) {
        List<List<String>> shares = new ArrayList<>();
        long rows = 0;
        for (Map.Entry<String, Long> run : rowsByRun.entrySet()) {
            if (shares.isEmpty() || rows + run.getValue() > ROWS_AT_ONCE) {
                shares.add(new ArrayList<>());
                rows = 0;
            }
            shares.get(shares.size() - 1).add(run.getKey());
            rows += run.getValue();
        }
        return shares;
    }

    private static ArchiveProblem problem(Row row) {
        return new ArchiveProblem(
                ArchiveProblem.Kind.DOUBLED_ROWS,
                row.text("view_name"),
                "%d rows of run %s repeat others".formatted(row.number("doubles"), row.text("run_id")));
    }
}

package io.clpulse.storage;

import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which rows to prune: those of the given tables from before the given day, in UTC.
 *
 * @param isBranchRun decides by a run's base, branch and on_main
 */
public record Retention(Set<String> tables, LocalDate before, Predicate<RunInfo> isBranchRun) {
    /** Names the files beside the tables. A piece stays while a run with any event from the day on gave it. */
    public static final String EVIDENCE = "evidence";

    public static final Set<String> DEFAULT_TABLES = Set.of("launches", EVIDENCE);

    /** They go run by run, once the run has ended and its summaries can answer for them. */
    static final String VERDICTS = "verdicts";

    /** Names the rows of branch runs in {@link #DETAILS}, and the evidence that only they gave. */
    static final String BRANCH_RUNS = "branch_runs";

    /** The bulky tables of a run, which no summary, history or alert is read from. */
    static final List<String> DETAILS =
            List.of("launches", "measurements", "logs", "test_starts", "builds", "api_errors", "originals", VERDICTS);

    private static final List<String> PRUNABLE = Stream.concat(
                    DETAILS.stream(), Stream.of("rejects", EVIDENCE, BRANCH_RUNS))
            .toList();

    /** What goes from one table. Of a file that loses only some rows, their share of its bytes is counted. */
    public record Dropped(String table, long days, long rows, long bytes) {}

    public Retention {
        tables = Set.copyOf(tables);
        tables.forEach(Retention::requirePrunable);
    }

    public static void requirePrunable(String table) {
        if (!PRUNABLE.contains(table)) {
            throw new InputException("cannot prune '%s'; choose from %s".formatted(table, String.join(", ", PRUNABLE)));
        }
    }

    /** What pruning the archive would drop. Writes nothing. */
    public List<Dropped> preview(ArchiveSite site) {
        CommitLog log = CommitLog.open(ArchiveFormat.requireArchive(site));
        try {
            return new Pruner(log, Clock.systemUTC(), this, true, () -> false).run();
        } catch (IOException e) {
            throw log.site().readFailure(e);
        }
    }
}

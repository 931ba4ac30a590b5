package io.clpulse.query.archive;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.ExecutionFilter;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.LaunchChoice;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.SharedCause;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Table;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What only the page asks about one run, so no command needs a remote form of it. */
public final class RunViews {
    private static final Sql LAUNCHES = Sql.load(RunViews.class, "chosen-launches.sql", "launches.sql");
    private static final Sql LAUNCH_COUNT = Sql.load(RunViews.class, "chosen-launches.sql", "launch-count.sql");
    private static final Sql OPEN_TESTS = Sql.load(RunViews.class, "open-tests.sql");
    private static final Sql LAST_ITERATION = Sql.load(RunViews.class, "last-iteration.sql");
    private static final Sql REPEATED = Sql.load(RunViews.class, "repeated-tests.sql");

    private final Database database;
    private final Database own;
    private final String runId;

    /**
     * Tells a run's tests from their executions.
     *
     * @param byStatus how many tests have an execution of each status
     */
    public record DistinctTests(long total, Map<String, Long> byStatus) {}

    public RunViews(Database database, String runId) {
        this.database = database;
        this.own = database.ofRuns(List.of(runId));
        this.runId = runId;
    }

    public Found<Map<String, @Nullable Object>> launches(LaunchChoice choice, Slice slice) {
        ExecutionFilter of = choice.executions();
        List<@Nullable Object> parameters = new ArrayList<>(
                Arrays.asList(runId, of.test(), of.subtest(), of.iteration(), choice.outsideTests(), choice.search()));
        long total = own.list(LAUNCH_COUNT, row -> row.number("total"), parameters.toArray())
                .get(0);
        parameters.addAll(Arrays.asList(slice.limit(), slice.offset(), choice.order()));
        return new Found<>(own.query(LAUNCHES, parameters.toArray()).objects(), total);
    }

    /** Those that started and have no verdict. */
    public Table openTests(Slice slice) {
        return PrunedRuns.unlessPruned(
                database, runId, () -> own.query(OPEN_TESTS, ArchiveQuestions.paged(slice, runId)));
    }

    /** Empty unless a test ran more than once. */
    public Optional<DistinctTests> distinctTests() {
        if (own.list(LAST_ITERATION, row -> row.number("iteration"), runId).get(0) < 2) {
            return Optional.empty();
        }
        Map<String, Long> counts = new TreeMap<>();
        own.forEach(REPEATED, row -> counts.put(Objects.toString(row.get("status"), ""), row.number("tests")), runId);
        return Optional.ofNullable(counts.remove("")).map(total -> new DistinctTests(total, counts));
    }

    /** Whether a diff has an earlier build, or a base, to set it against. */
    public boolean hasPrevious() {
        List<LaneRun> run =
                StoredRuns.among(database, List.of(runId), Scope.ALL).all();
        return !new DiffSides(database).before(run).isEmpty();
    }

    public List<SharedCause.Member> testsOfCause(String causeId, Slice slice) {
        return new SharedCauses(
                        database,
                        StoredRuns.among(database, List.of(runId), Scope.ALL).all())
                .tests(causeId, slice);
    }
}

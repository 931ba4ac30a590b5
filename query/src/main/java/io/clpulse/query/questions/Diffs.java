package io.clpulse.query.questions;

import static java.util.Comparator.comparing;

import io.clpulse.query.questions.Diff.Change;
import io.clpulse.query.questions.Diff.Kind;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares runs, revisions or devices, test by test. */
public final class Diffs {
    /** The smallest change in time to list, unless the caller has its own. */
    public static final double DEFAULT_THRESHOLD = 0.1;

    private static final Sql RESULTS = Sql.load(Diffs.class, "diff-results.sql");
    private static final Sql TIMING = Sql.load(Diffs.class, "diff-timing.sql");

    private final Database database;

    /** The runs to compare. */
    public record Sides(List<Run> before, List<Run> after) {}

    public Diffs(Database database) {
        this.database = database;
    }

    /**
     * Takes, for each side, a run id, {@code latest}, or a revision, device, job, position, branch or source. With no
     * word for the earlier side, it is what came before in the same lanes.
     */
    public Sides select(@Nullable String before, String after, Scope scope) {
        RunSelection selection = new RunSelection(new Runs(database).atLeastOne(scope));
        List<Run> later = selection.select(after);
        return new Sides(before == null ? selection.before(later) : selection.select(before), later);
    }

    /** Lists, of each kind of change, at most limit after the first offset. */
    public Diff compare(Sides sides, double threshold, int limit, int offset) {
        List<Run> runs =
                Stream.concat(sides.before().stream(), sides.after().stream()).toList();
        runs.forEach(Run::requireEnded);
        Function<Run, String> pairing = pairing(sides);
        List<String> keys = runs.stream().map(pairing).distinct().sorted().toList();
        List<Long> pairs = runs.stream()
                .map(run -> (long) keys.indexOf(pairing.apply(run)))
                .toList();
        List<String> ids = runs.stream().map(Run::runId).toList();
        List<Long> sideOfRun = new ArrayList<>();
        Map<Long, Lane> lanes = new HashMap<>();
        for (int at = 0; at < runs.size(); at++) {
            sideOfRun.add(at < sides.before().size() ? 0L : 1L);
            lanes.put(pairs.get(at), runs.get(at).lane());
        }
        Map<Kind, Long> totals = new EnumMap<>(Kind.class);
        List<Change> changes = new ArrayList<>();
        List<Row> rows = new ArrayList<>(database.list(RESULTS, row -> row, ids, sideOfRun, pairs, limit, offset));
        rows.addAll(database.list(TIMING, row -> row, ids, sideOfRun, pairs, limit, offset, threshold));
        for (Row row : rows) {
            Kind kind = Names.parse(Kind.class, row.text("change"));
            totals.put(kind, row.number("total"));
            if (row.number("place") > offset && limit > 0) {
                changes.add(change(kind, Objects.requireNonNull(lanes.get(row.number("pair"))), row));
            }
        }
        changes.sort(comparing(Change::kind));
        return new Diff(sides.before(), sides.after(), totals, changes);
    }

    /** Runs with equal keys are compared: any two lanes, two devices suite by suite, or else lane by lane. */
    private static Function<Run, String> pairing(Sides sides) {
        if (eachHasOne(sides, Run::lane)) {
            return run -> "";
        }
        return eachHasOne(sides, Run::device) ? Run::suite : run -> run.lane().key();
    }

    private static boolean eachHasOne(Sides sides, Function<Run, Object> fact) {
        return Stream.of(sides.before(), sides.after())
                .allMatch(side -> side.stream().map(fact).distinct().count() == 1);
    }

    private static Change change(Kind kind, Lane lane, Row row) {
        String test = row.textOrNull("test");
        if (kind == Kind.SLOWER || kind == Kind.FASTER) {
            return new Change(
                    kind,
                    lane.suite(),
                    lane.device(),
                    test,
                    null,
                    null,
                    null,
                    null,
                    Series.of(row).label(),
                    row.real("before_ns"),
                    row.real("after_ns"));
        }
        return new Change(
                kind,
                lane.suite(),
                lane.device(),
                test,
                row.textOrNull("subtest"),
                row.textOrNull("before"),
                row.textOrNull("after"),
                row.textOrNull("message"),
                null,
                null,
                null);
    }
}

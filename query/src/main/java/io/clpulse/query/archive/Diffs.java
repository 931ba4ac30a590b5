package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Diff;
import io.clpulse.query.questions.Diff.Change;
import io.clpulse.query.questions.Diff.Kind;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares runs, revisions or devices, test by test. */
final class Diffs {
    private static final Sql RESULTS = Sql.load(Diffs.class, "diff-results.sql");
    private static final Sql TIMING = Sql.load(Diffs.class, "diff-timing.sql");

    private final Database database;

    Diffs(Database database) {
        this.database = database;
    }

    Diff compare(@Nullable String beforeWord, String afterWord, Scope scope, double threshold, Slice slice) {
        DiffSides sides = new DiffSides(database);
        List<LaneRun> first = beforeWord == null ? List.of() : sides.named(beforeWord, scope, List.of());
        List<LaneRun> after = sides.named(afterWord, scope, first);
        List<LaneRun> before = beforeWord == null
                ? sides.before(after)
                : beforeWord.equals("latest") ? sides.named(beforeWord, scope, after) : first;
        if (before.isEmpty()) {
            throw new InputException((after.stream().anyMatch(run -> run.info().getBase() != null)
                            ? "the change has no base in the archive, or is not judged yet"
                            : "no earlier build has the same suite and device")
                    + "; name both sides of the diff");
        }
        List<Run> earlier =
                before.stream().map(sides::shown).map(Run::requireEnded).toList();
        List<Run> later =
                after.stream().map(sides::shown).map(Run::requireEnded).toList();
        Pairing pairing = new Pairing(before, after);
        Map<Kind, Long> totals = new EnumMap<>(Kind.class);
        List<Change> changes = new ArrayList<>();
        List<Row> timing = timing(pairing, List.of(), threshold, slice);
        // History only decides about the times that are uncertain without it.
        if (timing.stream().anyMatch(row -> kind(row) == Kind.UNCERTAIN_TIME)) {
            List<List<LaneRun>> windows = Stream.concat(earlier.stream(), later.stream())
                    .map(Run::lane)
                    .distinct()
                    .map(lane -> sides.runsOf(lane).window(lane))
                    .filter(window -> !window.isEmpty())
                    .toList();
            timing = timing(pairing, windows, threshold, slice);
        }
        for (Row row :
                Stream.concat(results(pairing, slice).stream(), timing.stream()).toList()) {
            Kind kind = kind(row);
            totals.put(kind, row.number("total"));
            if (row.number("place") > slice.offset() && slice.limit() > 0) {
                changes.add(change(kind, pairing, row));
            }
        }
        changes.sort(comparing(Change::kind));
        return new Diff(
                earlier,
                later,
                totals,
                changes,
                pairing.setups(),
                Pairing.unmatched(before, after).stream()
                        .map(LaneRun::lane)
                        .distinct()
                        .toList());
    }

    private List<Row> results(Pairing pairing, Slice slice) {
        Pairing.Lists own = pairing.own();
        return database.ofRuns(own.ids())
                .list(
                        RESULTS,
                        row -> row,
                        own.ids(),
                        own.sides(),
                        own.pairs(),
                        slice.limit(),
                        slice.offset(),
                        pairing.unrecorded());
    }

    private List<Row> timing(Pairing pairing, List<List<LaneRun>> windows, double threshold, Slice slice) {
        Pairing.Lists timed = pairing.matching();
        Pairing.Lists history = pairing.history(windows);
        List<String> read = Stream.concat(timed.ids().stream(), history.ids().stream())
                .distinct()
                .toList();
        return database.ofRuns(read)
                .list(
                        TIMING,
                        row -> row,
                        timed.ids(),
                        timed.sides(),
                        timed.pairs(),
                        slice.limit(),
                        slice.offset(),
                        threshold,
                        history.ids(),
                        history.pairs());
    }

    private static Kind kind(Row row) {
        return Names.parse(Kind.class, row.text("change"));
    }

    private static Change change(Kind kind, Pairing pairing, Row row) {
        Lane lane = pairing.lane(row.number("pair"));
        String arguments = pairing.arguments(row.number("pair"));
        String test = row.textOrNull("test");
        if (kind == Kind.SLOWER || kind == Kind.FASTER || kind == Kind.UNCERTAIN_TIME) {
            return new Change(
                    kind,
                    lane.suite(),
                    lane.device(),
                    arguments,
                    test,
                    null,
                    null,
                    null,
                    null,
                    AnswerRows.series(row).label(),
                    row.real("before_ns"),
                    row.real("after_ns"),
                    row.number("before_samples"),
                    row.number("after_samples"));
        }
        return new Change(
                kind,
                lane.suite(),
                lane.device(),
                arguments,
                test,
                row.textOrNull("subtest"),
                row.textOrNull("before"),
                row.textOrNull("after"),
                row.textOrNull("message"),
                null,
                null,
                null,
                null,
                null);
    }
}

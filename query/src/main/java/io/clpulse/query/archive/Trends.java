package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.query.questions.Trend;
import io.clpulse.schemas.Lane;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one question about the timing series in the windows of some lanes. */
final class Trends {
    private static final Sql SERIES = Sql.load(Trends.class, "trend-points.sql", "trend-series.sql");
    private static final Sql VALUES = Sql.load(Trends.class, "trend-points.sql", "trend-values.sql");

    private final Database database;
    private final @Nullable String nameContains;
    private final int limit;
    private final Ranking<Placed> ranking;
    private long matching;

    private record Placed(LaneSeries series, List<Run> window) {}

    Trends(Database database, @Nullable String nameContains, int limit) {
        this.database = database;
        this.nameContains = nameContains;
        this.limit = limit;
        this.ranking = new Ranking<>(comparing(Placed::series, LaneSeries.ORDER), limit);
    }

    Found<Trend> in(Scope scope) {
        LaneDigests digests = new LaneDigests(database);
        if (nameContains == null) {
            digests.forEach(
                    scope, (lane, digest) -> digest.ifPresentOrElse(known -> add(lane, known), () -> add(lane)));
        } else {
            digests.lanes(scope).forEach(this::add);
        }
        return new Found<>(
                ranking.listed().stream()
                        .map(placed -> placed.series().in(placed.window()))
                        .toList(),
                matching);
    }

    /** A window's first series in their order, up to one that is not wanted. Only their points are read. */
    static Found<LaneSeries> first(
            LaneWindow window, @Nullable String nameContains, int limit, Predicate<LaneSeries> wanted) {
        if (window.runs().isEmpty()) {
            return new Found<>(List.of(), 0);
        }
        RecordedSteps steps = new RecordedSteps(window);
        List<Row> rows = window.database()
                .list(SERIES, row -> row, window.ids(), nameContains, steps.tests(), Math.max(1, limit));
        List<LaneSeries> listed = rows.stream()
                .map(row -> withoutPoints(window.lane(), steps, row))
                .sorted(LaneSeries.ORDER)
                .limit(limit)
                .takeWhile(wanted)
                .toList();
        return new Found<>(
                listed.isEmpty() ? listed : withPoints(window, nameContains, listed),
                rows.isEmpty() ? 0 : rows.get(0).number("total"));
    }

    private void add(Lane lane) {
        LaneWindow window = LaneWindow.of(database, lane);
        Found<LaneSeries> found = admitted(window);
        matching += found.total();
        ranking.offer(placed(found.listed(), window.shown()));
    }

    private void add(Lane lane, LaneDigest digest) {
        int kept = digest.series().listed().size();
        boolean whole = kept == digest.series().total();
        matching += digest.series().total();
        ranking.offer(placed(digest.series().listed(), digest.window()), () -> {
            if (whole || limit <= kept) {
                return Stream.empty();
            }
            LaneWindow window = LaneWindow.of(database, lane);
            return placed(admitted(window).listed(), window.shown()).skip(kept);
        });
    }

    private Found<LaneSeries> admitted(LaneWindow window) {
        return first(window, nameContains, limit, series -> ranking.admits(new Placed(series, List.of())));
    }

    private static Stream<Placed> placed(List<LaneSeries> series, List<Run> window) {
        return series.stream().map(one -> new Placed(one, window));
    }

    private static LaneSeries withoutPoints(Lane lane, RecordedSteps steps, Row row) {
        SeriesName name = AnswerRows.series(row);
        String unit = row.text("unit");
        return new LaneSeries(
                lane,
                row.text("id"),
                name,
                unit,
                row.real("latest"),
                row.flag("lone"),
                steps.of(name.subject(unit)),
                List.of(),
                List.of());
    }

    private static List<LaneSeries> withPoints(
            LaneWindow window, @Nullable String nameContains, List<LaneSeries> wanted) {
        List<String> tests = wanted.stream()
                .map(series -> Objects.requireNonNullElse(series.name().test(), ""))
                .distinct()
                .toList();
        Map<String, List<Number>> points = new HashMap<>();
        window.database()
                .forEach(
                        VALUES,
                        row -> points.put(row.text("id"), AnswerRows.numbers(row, "points")),
                        window.ids(),
                        nameContains,
                        tests,
                        wanted.stream().map(LaneSeries::id).toList());
        return wanted.stream()
                .filter(series -> points.containsKey(series.id()))
                .map(series -> series.withPoints(Objects.requireNonNull(points.get(series.id()))))
                .toList();
    }
}

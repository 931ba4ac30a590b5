package io.clpulse.query.archive;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.processors.history.LaneRun;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.query.questions.Trend;
import io.clpulse.query.questions.Trend.Point;
import io.clpulse.schemas.Payloads;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows timing series through each lane's latest runs. */
final class Trends {
    private static final Sql SERIES = overPoints("trend-series.sql");
    private static final Sql VALUES = overPoints("trend-values.sql");
    private static final Comparator<Candidate> ORDER = comparing((Candidate series) -> series.slowdown() == 0)
            .thenComparing(series -> -series.slowdown())
            .thenComparing(Candidate::lone)
            .thenComparing(series -> !series.series().source().equals("launch"))
            .thenComparing(series -> !series.unit().equals(Payloads.NANOSECONDS))
            .thenComparing(series -> -series.latest())
            .thenComparing(Candidate::id);

    private final Database database;

    /** A series before its points are read, which is done only for those that are listed. */
    private record Candidate(
            RecordedSteps steps,
            String id,
            SeriesName series,
            String unit,
            double latest,
            boolean lone,
            double slowdown) {
        static Candidate of(RecordedSteps steps, Row row) {
            SeriesName series = AnswerRows.series(row);
            String unit = row.text("unit");
            return new Candidate(
                    steps,
                    row.text("id"),
                    series,
                    unit,
                    row.real("latest"),
                    row.flag("lone"),
                    steps.lastSlowdown(series.subject(unit)));
        }

        Trend with(List<Number> placesAndValues) {
            List<Run> window = steps.window();
            List<Point> points = new ArrayList<>();
            for (int at = 0; at < placesAndValues.size(); at += 2) {
                points.add(new Point(
                        window.get(placesAndValues.get(at).intValue() - 1),
                        placesAndValues.get(at + 1).doubleValue()));
            }
            return new Trend(
                    id,
                    window.get(0).suite(),
                    window.get(0).device(),
                    series,
                    unit,
                    points,
                    steps.in(series.subject(unit), points));
        }
    }

    Trends(Database database) {
        this.database = database;
    }

    Found<Trend> in(Scope scope, @Nullable String nameContains, int limit) {
        StoredRuns runs = StoredRuns.in(database, scope);
        List<Candidate> candidates = new ArrayList<>();
        long matching = 0;
        for (List<LaneRun> window : runs.windows()) {
            RecordedSteps steps =
                    new RecordedSteps(database, window.stream().map(runs::shown).toList());
            List<Row> rows =
                    database.list(SERIES, row -> row, steps.runIds(), nameContains, steps.tests(), Math.max(1, limit));
            rows.forEach(row -> candidates.add(Candidate.of(steps, row)));
            matching += rows.isEmpty() ? 0 : rows.get(0).number("total");
        }
        List<Candidate> listed = candidates.stream().sorted(ORDER).limit(limit).toList();
        Map<Candidate, Trend> trends = new HashMap<>();
        listed.stream().collect(groupingBy(Candidate::steps)).forEach((steps, ofLane) -> {
            Map<String, List<Number>> values = values(steps.runIds(), nameContains, ofLane);
            ofLane.stream()
                    .filter(series -> values.containsKey(series.id()))
                    .forEach(
                            series -> trends.put(series, series.with(Objects.requireNonNull(values.get(series.id())))));
        });
        return new Found<>(
                listed.stream().map(trends::get).filter(Objects::nonNull).toList(), matching);
    }

    private Map<String, List<Number>> values(
            List<String> runIds, @Nullable String nameContains, List<Candidate> wanted) {
        List<String> tests = wanted.stream()
                .map(series -> Objects.requireNonNullElse(series.series().test(), ""))
                .distinct()
                .toList();
        Map<String, List<Number>> values = new HashMap<>();
        database.forEach(
                VALUES,
                row -> values.put(row.text("id"), AnswerRows.numbers(row, "points")),
                runIds,
                nameContains,
                tests,
                wanted.stream().map(Candidate::id).toList());
        return values;
    }

    private static Sql overPoints(String name) {
        return Sql.of(Sql.load(Trends.class, "trend-points.sql").text()
                + Sql.load(Trends.class, name).text());
    }
}

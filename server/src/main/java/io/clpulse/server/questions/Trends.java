package io.clpulse.server.questions;

import static java.util.Comparator.comparing;

import io.clpulse.processors.timing.Steps;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import io.clpulse.server.questions.Trend.Point;
import io.clpulse.server.questions.Trend.Step;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows timing series through each lane's latest runs, and finds their steps. */
public final class Trends {
    private static final Sql TRENDS = Sql.load(Trends.class, "trends.sql");
    private static final Comparator<Trend> ORDER = comparing(
                    (Trend trend) -> trend.steps().isEmpty())
            .thenComparing(trend -> trend.steps().isEmpty()
                    ? 0
                    : -trend.steps().get(trend.steps().size() - 1).change())
            .thenComparing(trend -> !trend.series().source().equals("launch"))
            .thenComparing(trend -> !trend.unit().equals(Payloads.NANOSECONDS))
            .thenComparing(trend -> -trend.latest())
            .thenComparing(Trend::id);

    private final Database database;

    /**
     * The series listed, and how many there are.
     *
     * @param trends those with a step first, the largest slow-down at the top; then the slowest kernels
     * @param matching all series looked at, listed or not
     */
    public record Answer(List<Trend> trends, long matching) {}

    public Trends(Database database) {
        this.database = database;
    }

    public Answer in(Scope scope, @Nullable String nameContains, int limit) {
        return find(scope, nameContains, null, limit);
    }

    public Optional<Trend> byId(Lane lane, String id) {
        return find(Scope.of(lane), null, id, 1).trends().stream().findAny();
    }

    private Answer find(Scope scope, @Nullable String nameContains, @Nullable String id, int limit) {
        Leaders<Trend> leaders = new Leaders<>(ORDER, limit);
        for (LaneWindow window : LaneWindow.of(new Runs(database).in(scope))) {
            database.forEach(TRENDS, row -> leaders.add(trend(window, row)), window.runIds(), nameContains, id);
        }
        return new Answer(leaders.sorted(), leaders.seen());
    }

    private static Trend trend(LaneWindow window, Row row) {
        List<Number> placesAndValues = Lists.numbers(row, "points");
        List<Point> points = new ArrayList<>();
        for (int at = 0; at < placesAndValues.size(); at += 2) {
            points.add(new Point(
                    window.runs().get(placesAndValues.get(at).intValue() - 1),
                    placesAndValues.get(at + 1).doubleValue()));
        }
        String unit = row.text("unit");
        List<Step> steps = !unit.equals(Payloads.NANOSECONDS)
                ? List.of()
                : Steps.in(points.stream().mapToDouble(Point::value).toArray()).stream()
                        .filter(step -> step.before() > 0)
                        .map(step -> new Step(
                                points.get(step.index() - 1).run(),
                                points.get(step.index()).run(),
                                step.before(),
                                step.after()))
                        .toList();
        return new Trend(
                row.text("id"), window.lane().suite(), window.lane().device(), Series.of(row), unit, points, steps);
    }
}

package io.clpulse.query.archive;

import static java.util.Comparator.comparing;

import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.SeriesName;
import io.clpulse.query.questions.Trend;
import io.clpulse.query.questions.Trend.Point;
import io.clpulse.query.questions.Trend.Step;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Payloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A trend that cites runs by their places in its lane's window, from 0.
 *
 * @param lone it has one point
 * @param steps oldest first
 */
record LaneSeries(
        Lane lane,
        String id,
        SeriesName name,
        String unit,
        double latest,
        boolean lone,
        List<Shift> steps,
        List<Integer> places,
        List<Double> values) {
    /** After the slow-down, it is the order of trend-series.sql. */
    static final Comparator<LaneSeries> ORDER = comparing((LaneSeries series) -> series.slowdown() == 0)
            .thenComparingDouble(series -> -series.slowdown())
            .thenComparing(LaneSeries::lone)
            .thenComparing(series -> !series.name().source().equals("launch"))
            .thenComparing(series -> !series.unit().equals(Payloads.NANOSECONDS))
            .thenComparingDouble(series -> 0 - series.latest())
            .thenComparing(LaneSeries::id)
            .thenComparing(series -> series.lane().key());

    /** A step that the history processor found. The place is that of its first run. */
    record Shift(int place, double before, double after, boolean slower) {}

    LaneSeries withPoints(List<Number> placesAndValues) {
        int count = placesAndValues.size() / 2;
        return new LaneSeries(
                lane,
                id,
                name,
                unit,
                latest,
                lone,
                steps,
                IntStream.range(0, count)
                        .mapToObj(at -> placesAndValues.get(2 * at).intValue() - 1)
                        .toList(),
                IntStream.range(0, count)
                        .mapToObj(at -> placesAndValues.get(2 * at + 1).doubleValue())
                        .toList());
    }

    /** A step lies between the series' own points, which a shard's runs may lack. */
    Trend in(List<Run> window) {
        List<Point> points = IntStream.range(0, places.size())
                .mapToObj(at -> new Point(window.get(places.get(at)), values.get(at)))
                .toList();
        List<Step> between = new ArrayList<>();
        for (Shift step : steps) {
            int earlier =
                    (int) places.stream().filter(place -> place < step.place()).count();
            if (earlier > 0 && earlier < points.size()) {
                between.add(new Step(
                        points.get(earlier - 1).run(), points.get(earlier).run(), step.before(), step.after()));
            }
        }
        return new Trend(id, lane.suite(), lane.device(), name, unit, points, between);
    }

    /** The size of the last step: above 0 for a slow-down, below for a speed-up, and 0 with no step. */
    private double slowdown() {
        if (steps.isEmpty()) {
            return 0;
        }
        Shift last = steps.get(steps.size() - 1);
        return 0 + Math.abs(Math.log(last.after() / last.before())) * (last.slower() ? 1 : -1);
    }
}

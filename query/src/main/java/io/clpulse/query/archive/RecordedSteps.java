package io.clpulse.query.archive;

import static java.util.Comparator.comparingInt;

import io.clpulse.processors.history.Subject;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.Trend.Point;
import io.clpulse.query.questions.Trend.Step;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The slow-downs and speed-ups that the history processor found in a lane's window, so that trends agree with alerts. */
final class RecordedSteps {
    private static final Sql STEPS = Sql.load(RecordedSteps.class, "trend-steps.sql");

    private final List<Run> window;
    private final List<String> runIds;
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<Subject, List<Recorded>> bySeries = new HashMap<>();

    /** The place is that of its first run in the window, from 0. */
    private record Recorded(int place, double before, double after, boolean slower) {}

    RecordedSteps(Database database, List<Run> window) {
        this.window = window;
        this.runIds = window.stream().map(Run::runId).toList();
        IntStream.range(0, runIds.size()).forEach(place -> places.put(runIds.get(place), place));
        database.forEach(
                STEPS,
                row -> {
                    int place = places.getOrDefault(row.text("first_bad_run_id"), -1);
                    if (place > 0) {
                        bySeries.computeIfAbsent(
                                        new Subject(row.textOrNull("test"), null, row.textOrNull("series")),
                                        key -> new ArrayList<>())
                                .add(new Recorded(place, row.real("before"), row.real("after"), row.flag("slower")));
                    }
                },
                window.get(0).suite(),
                window.get(0).device());
        bySeries.values().forEach(steps -> steps.sort(comparingInt(Recorded::place)));
    }

    List<Run> window() {
        return window;
    }

    List<String> runIds() {
        return runIds;
    }

    /** The tests that have a step; an empty name stands for what is outside tests. */
    List<String> tests() {
        return bySeries.keySet().stream()
                .map(subject -> Objects.requireNonNullElse(subject.test(), ""))
                .distinct()
                .toList();
    }

    /** The size of a series' last step: above 0 for a slow-down, below for a speed-up, and 0 with no step. */
    double lastSlowdown(Subject series) {
        List<Recorded> steps = bySeries.getOrDefault(series, List.of());
        if (steps.isEmpty()) {
            return 0;
        }
        Recorded last = steps.get(steps.size() - 1);
        return Math.abs(Math.log(last.after() / last.before())) * (last.slower() ? 1 : -1);
    }

    /** A step lies between the series' own points, which a shard's runs may lack. */
    List<Step> in(Subject series, List<Point> points) {
        List<Step> steps = new ArrayList<>();
        for (Recorded step : bySeries.getOrDefault(series, List.of())) {

            int earlier = (int) points.stream()
                    .filter(point -> places.getOrDefault(point.run().runId(), 0) < step.place())
                    .count();
            if (earlier > 0 && earlier < points.size()) {
                steps.add(new Step(
                        points.get(earlier - 1).run(), points.get(earlier).run(), step.before(), step.after()));
            }
        }
        return steps;
    }
}

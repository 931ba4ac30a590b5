package io.clpulse.query.archive;

import static java.util.Comparator.comparingInt;

import io.clpulse.processors.history.Subject;
import io.clpulse.query.archive.LaneSeries.Shift;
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

    private final Map<Subject, List<Shift>> bySeries = new HashMap<>();

    RecordedSteps(LaneWindow window) {
        List<String> runIds = window.ids();
        Map<String, Integer> places = new HashMap<>();
        IntStream.range(0, runIds.size()).forEach(place -> places.put(runIds.get(place), place));
        String suite = window.lane().suite();
        String device = window.lane().device();
        window.database()
                .ofLane(suite, device)
                .forEach(
                        STEPS,
                        row -> {
                            int place = places.getOrDefault(row.text("first_bad_run_id"), -1);
                            if (place > 0) {
                                bySeries.computeIfAbsent(
                                                new Subject(row.textOrNull("test"), null, row.textOrNull("series")),
                                                key -> new ArrayList<>())
                                        .add(new Shift(
                                                place, row.real("before"), row.real("after"), row.flag("slower")));
                            }
                        },
                        suite,
                        device);
        bySeries.values().forEach(steps -> steps.sort(comparingInt(Shift::place)));
    }

    /** The tests that have a step; an empty name stands for what is outside tests. */
    List<String> tests() {
        return bySeries.keySet().stream()
                .map(subject -> Objects.requireNonNullElse(subject.test(), ""))
                .distinct()
                .toList();
    }

    /** Oldest first. */
    List<Shift> of(Subject series) {
        return bySeries.getOrDefault(series, List.of());
    }
}

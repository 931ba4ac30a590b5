package io.clpulse.processors.history;

import io.clpulse.schemas.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a run was compared with, and what keeps history from saying more. */
final class Notes {
    private Notes() {}

    static List<String> of(Trial trial) {
        List<String> notes = new ArrayList<>();
        Optional.ofNullable(trial.placement().note()).ifPresent(notes::add);
        if (trial.earlierRuns().stream().anyMatch(run -> !trial.sharesBuildWith(run))) {
            return notes;
        }
        Lane lane = trial.run().lane();
        boolean isEmpty = trial.window().runs().stream()
                .allMatch(run -> trial.sharesBuildWith(run)
                        || run.runId().equals(trial.facts().runId()));
        if (trial.placement().kind() != Placement.Kind.BASELESS) {
            notes.add("%s on %s has no history%s, so every failure is new."
                    .formatted(
                            Titles.oneLine(lane.suite()),
                            Titles.oneLine(lane.device()),
                            isEmpty ? "" : " of these tests and arguments before this run"));
        }
        if (isEmpty) {
            trial.otherDevices()
                    .formerName()
                    .ifPresent(former -> notes.add(
                            "If a driver has renamed the device, keep its history with this in clpulse.yaml: device_aliases: {%s: %s}"
                                    .formatted(quoted(lane.device()), quoted(former))));
        }
        return notes;
    }

    private static String quoted(String name) {
        return "'" + name.replace("'", "''") + "'";
    }
}

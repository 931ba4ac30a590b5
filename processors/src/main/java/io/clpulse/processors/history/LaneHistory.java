package io.clpulse.processors.history;

import io.clpulse.schemas.avro.Alert;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;

/** All that is remembered of a lane: its window and its alerts. Both can be read back from what was sent before. */
public final class LaneHistory {
    private final Window window;
    private final AlertBook alerts;

    /**
     * @param alerts with all their tests, the latest version of each open alert and of each change in time that began
     *     in the window
     */
    public LaneHistory(Window window, List<Alert> alerts) {
        this.window = window;
        this.alerts = new AlertBook(alerts);
    }

    /** Takes the run into the history, and returns the parts of the alerts that changed and then its judgement. */
    List<SpecificRecord> judge(FinishedRun run) {
        Trial trial = new Trial(run, window, alerts);
        List<Symptom> symptoms = new ArrayList<>();
        symptoms.addAll(new FailureCheck(trial).symptoms());
        symptoms.addAll(new MissingCheck(trial).symptoms());
        symptoms.addAll(new TimingCheck(trial).symptoms());
        if (trial.joinsHistory()) {
            symptoms.addAll(new OlderRunCheck(trial).symptoms());
            window.add(run);
            alerts.retire(window);
        }
        alerts.raise(run, symptoms.stream().filter(Symptom::alerts).toList());
        Findings findings = new Findings(trial, symptoms);
        new EndingCheck(trial).report(findings);
        List<SpecificRecord> records = new ArrayList<>(alerts.publish(window));
        records.add(findings.judgement());
        return records;
    }
}

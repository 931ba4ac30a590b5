package io.clpulse.processors.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.FailureMark;
import io.clpulse.schemas.avro.FallbackVerdict;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.RunJudged;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;

/**
 * All that is remembered of a lane: its window, its latest changes and its alerts. All can be read back from what was
 * sent before.
 */
public final class LaneHistory {
    private static final int BYTES_WHEN_EMPTY = 1000;

    private final Window window;
    private final LaneChanges changes;
    private final AlertBook alerts;
    private final Supplier<List<LaneRun>> latestOnEachDevice;

    /**
     * @param alerts with all their tests, the latest version of each open alert and of each change in time that began
     *     in the window
     * @param latestOnEachDevice looks up the latest run of the lane's suite on each device
     */
    public LaneHistory(
            Window window, LaneChanges changes, List<Alert> alerts, Supplier<List<LaneRun>> latestOnEachDevice) {
        this.window = window;
        this.changes = changes;
        this.alerts = new AlertBook(alerts);
        this.latestOnEachDevice = latestOnEachDevice;
    }

    /** A lane before its first run. */
    public static LaneHistory empty(Supplier<List<LaneRun>> latestOnEachDevice) {
        return new LaneHistory(new Window(List.of()), LaneChanges.none(), List.of(), latestOnEachDevice);
    }

    /**
     * Takes the run into the history. Returns the parts of the alerts that changed, then those of its marks, and last
     * its judgement.
     */
    public List<SpecificRecord> judge(FinishedRun run) {
        Trial trial = trialOf(run);
        List<String> notes = Notes.of(trial);
        FailureCheck failures = new FailureCheck(trial);
        List<Symptom> symptoms = new ArrayList<>(failures.symptoms());
        symptoms.addAll(new MissingCheck(trial).symptoms());
        symptoms.addAll(new TimingCheck(trial).symptoms());
        FallbackCheck fallbacks = new FallbackCheck(trial);
        symptoms.addAll(fallbacks.symptoms());
        FallbackVerdict fallback = fallbacks.verdict();
        if (trial.joinsHistory()) {
            symptoms.addAll(new OlderRunCheck(trial).symptoms());
            window.add(run.facts(), run);
            alerts.retire(window);
        } else if (run.facts().isChange() && !run.isLost()) {
            changes.remember(run);
        }
        trial.alerts().raise(run, symptoms.stream().filter(Symptom::alerts).toList());
        Findings findings = new Findings(trial, symptoms);
        new EndingCheck(trial).report(findings);
        new UnplacedCheck(trial).report(symptoms, findings);

        RunMarks marks = new RunMarks(failures.marks());
        LaneRun base = trial.placement().base();
        RunJudged judged = findings.judgement();
        marks.describeIn(judged);
        judged.setNewSkips((int) symptoms.stream()
                .filter(symptom -> symptom.cause().equals(Cause.SKIPPED))
                .count());
        judged.setNotes(notes);
        judged.setFallback(fallback);
        judged.setBase(base == null ? null : base.reference());
        List<SpecificRecord> records = new ArrayList<>(alerts.publish(window));
        records.addAll(marks.parts());
        records.add(judged);
        return records;
    }

    /** The marks that {@link #judge} would give. It changes nothing. */
    public List<FailureMark> marks(FinishedRun run) {
        Excuses excuses = new Excuses(trialOf(run));
        return new RunMarks(run.tests().stream()
                        .flatMap(test -> excuses.mark(test).stream())
                        .toList())
                .all();
    }

    /** What should run again before this run ends. It changes nothing. */
    public Reruns reruns(FinishedRun run) {
        Trial trial = trialOf(run);
        Excuses excuses = new Excuses(trial);
        Map<String, Integer> flakes = new TreeMap<>();
        for (JudgedTest test : run.tests()) {
            int executions = excuses.rerunsFor(test);
            if (executions > 0) {
                flakes.merge(requireNonNull(test.subject().test()), executions, Math::max);
            }
        }
        List<FailureMark> marks = run.tests().stream()
                .flatMap(test -> excuses.mark(test).stream())
                .toList();
        Set<String> excused = marks.stream().map(FailureMark::getTest).collect(toCollection(TreeSet::new));
        marks.stream().filter(mark -> mark.getMark() == Mark.NEW).forEach(mark -> excused.remove(mark.getTest()));
        return new Reruns(flakes, new TimingCheck(trial).reruns(), excused);
    }

    /** Of the heap. */
    long approximateBytes() {
        return BYTES_WHEN_EMPTY + window.approximateBytes(run -> true) + changes.approximateBytes();
    }

    private Trial trialOf(FinishedRun run) {
        return new Trial(run, window, changes, alerts, new OtherDevices(run.facts(), latestOnEachDevice));
    }
}

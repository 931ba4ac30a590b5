package io.clpulse.query.questions;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.Executions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The runs in which one test passed or failed, oldest first, and how it did in each. */
final class TestHistory {
    private final List<Run> runs = new ArrayList<>();
    private final List<Executions> tallies = new ArrayList<>();

    /** Reads a query's flat list of four numbers a run: its place in the window from 1, passes, failures, retries. */
    static TestHistory of(LaneWindow window, List<Number> numbers) {
        TestHistory history = new TestHistory();
        for (int at = 0; at < numbers.size(); at += 4) {
            history.add(
                    window.runs().get(numbers.get(at).intValue() - 1),
                    numbers.get(at + 1).intValue(),
                    numbers.get(at + 2).intValue(),
                    numbers.get(at + 3).intValue() > 0);
        }
        return history;
    }

    void add(Run run, int passes, int failures, boolean retried) {
        boolean sameBuild = !runs.isEmpty() && run.testsSameBuildAs(runs.get(runs.size() - 1));
        runs.add(run);
        tallies.add(new Executions(passes, failures, retried, sameBuild, Set.of()));
    }

    Classification classify() {
        return Classification.of(tallies);
    }

    Run start(Classification classification) {
        return runs.get(classification.since());
    }

    int runCount() {
        return runs.size();
    }

    int failedRunCount() {
        return (int) tallies.stream().filter(tally -> tally.failures() > 0).count();
    }
}

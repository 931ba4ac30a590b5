package io.clpulse.processors.history;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.RunTally;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The runs in which one test passed or failed, oldest first. */
final class TestPast {
    private final List<LaneRun> runs = new ArrayList<>();
    private final List<Result> results = new ArrayList<>();

    /** From the track's first cells. */
    TestPast(Track track, int count) {
        for (int index = 0; index < count; index++) {
            add(track.run(index), track.result(index));
        }
    }

    void add(LaneRun run, Result result) {
        if (result.isConclusive()) {
            runs.add(run);
            results.add(result);
        }
    }

    int size() {
        return runs.size();
    }

    /** Its size without the last runs that match. */
    int sizeWithout(Predicate<LaneRun> trailing) {
        int size = runs.size();
        while (size > 0 && trailing.test(runs.get(size - 1))) {
            size--;
        }
        return size;
    }

    Result result(int index) {
        return results.get(index);
    }

    boolean diedInFirst(int count) {
        return results.subList(0, count).stream().anyMatch(Result::died);
    }

    Classification classifyFirst(int count) {
        List<RunTally> tallies = new ArrayList<>(count);
        for (int index = 0; index < count; index++) {
            Result result = results.get(index);
            boolean sameCode = index > 0 && Build.isSameCode(runs.get(index), runs.get(index - 1));
            tallies.add(new RunTally(result.passes(), result.failures(), result.retried(), sameCode));
        }
        return Classification.of(tallies);
    }

    Symptom.Onset onsetAt(int index) {
        LaneRun lastGood = index == 0 ? null : runs.get(index - 1);
        return new Symptom.Onset(lastGood, runs.get(index));
    }
}

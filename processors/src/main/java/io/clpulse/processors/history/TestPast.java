package io.clpulse.processors.history;

import io.clpulse.processors.flakiness.Classification;
import io.clpulse.processors.flakiness.Classifier;
import io.clpulse.processors.flakiness.Executions;
import io.clpulse.processors.flakiness.TestClass;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs in which one test passed or failed, oldest first. */
record TestPast(List<Entry> entries) {
    /** @param failure null unless it failed */
    record Entry(LaneRun run, Result result, @Nullable Failure failure) {
        boolean isIn(Failure.Company company) {
            return (failure == null ? Failure.Company.PASSES : failure.company()) == company;
        }

        Set<Long> causes() {
            return failure == null ? Set.of() : failure.causes();
        }
    }

    /** From the track's first cells. */
    static TestPast of(Track track, int count) {
        return of(track, 0, count);
    }

    static TestPast of(Track track, int from, int to) {
        return new TestPast(IntStream.range(from, to)
                .filter(index -> track.result(index).isConclusive())
                .mapToObj(index -> new Entry(track.run(index), track.result(index), track.failure(index)))
                .toList());
    }

    TestPast followedBy(LaneRun run, JudgedTest test) {
        return followedBy(new TestPast(List.of(new Entry(run, test.result(), test.failure()))));
    }

    TestPast followedBy(TestPast later) {
        return new TestPast(
                Stream.concat(entries.stream(), later.entries.stream()).toList());
    }

    TestPast only(Predicate<Entry> wanted) {
        return new TestPast(entries.stream().filter(wanted).toList());
    }

    /** Its last entries, as far back as they all match. */
    TestPast last(Predicate<Entry> wanted) {
        int from = size();
        while (from > 0 && wanted.test(entries.get(from - 1))) {
            from--;
        }
        return new TestPast(entries.subList(from, size()));
    }

    /** A program in which every test failed says nothing about any of them, once it runs again. */
    TestPast withoutEarlierDeadPrograms() {
        Predicate<Entry> dead = entry -> entry.isIn(Failure.Company.FAILURES);
        return only(dead.negate()).followedBy(last(dead));
    }

    int size() {
        return entries.size();
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    Entry latest() {
        return entries.get(size() - 1);
    }

    /** A test whose program is dead is broken since it died, whatever it did before. */
    Classification classify() {
        Classification classification = Classification.of(executions());
        int dead = last(entry -> entry.isIn(Failure.Company.FAILURES)).size();
        boolean brokenBefore = classification.testClass() == TestClass.BROKEN && classification.since() < size() - dead;
        return dead == 0 || brokenBefore
                ? classification
                : new Classification(TestClass.BROKEN, size() - dead, classification.rate());
    }

    /** Follows one cause, or all failures as one when it is null. */
    Classifier follow(@Nullable Long cause) {
        if (cause != null) {
            return Classifier.ofCause(executions(), cause);
        }
        Classifier classifier = new Classifier();
        executions().forEach(classifier::add);
        return classifier;
    }

    boolean hasFlakyCause() {
        return Classification.hasFlakyCause(executions());
    }

    Symptom.Onset onsetAt(int index) {
        return new Symptom.Onset(
                index == 0 ? null : entries.get(index - 1).run(),
                entries.get(index).run());
    }

    private List<Executions> executions() {
        List<Executions> executions = new ArrayList<>(size());
        Entry previous = null;
        for (Entry entry : entries) {
            Result result = entry.result();
            boolean sameCode = previous != null && Build.isSameCode(entry.run(), previous.run());
            executions.add(
                    new Executions(result.passes(), result.failures(), result.retried(), sameCode, entry.causes()));
            previous = entry;
        }
        return executions;
    }
}

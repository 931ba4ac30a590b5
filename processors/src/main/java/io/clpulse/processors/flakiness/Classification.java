package io.clpulse.processors.flakiness;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A test's class after its latest run.
 *
 * @param since the index in the history of the run where the class began: for a broken test, its first bad run
 * @param rate over the whole history
 */
public record Classification(TestClass testClass, int since, FailureRate rate) {
    private static final int MOST_CAUSES = 8;

    /**
     * Classifies a history, oldest run first. Runs in which the test neither passed nor failed say nothing. Each cause
     * is followed alone, so two breaks with different causes make no flake.
     */
    public static Classification of(List<Executions> history) {
        Classifier whole = new Classifier();
        history.forEach(whole::add);
        Classification overall = whole.classification();
        List<Long> causes = latestCauses(history);
        if (causes.size() < 2) {
            return overall;
        }
        Executions last = history.stream()
                .filter(run -> run.passes() + run.failures() > 0)
                .reduce((earlier, later) -> later)
                .orElseThrow();
        Classification worst = causes.stream()
                .filter(cause -> last.passes() > 0 || last.causes().contains(cause))
                .map(cause -> Classifier.ofCause(history, cause).classification())
                .max(comparing(Classification::urgency).thenComparing(Classification::since))
                .orElse(overall);
        return new Classification(worst.testClass, worst.since, overall.rate);
    }

    /** Whether any of its causes still comes and goes, whatever another one does. */
    public static boolean hasFlakyCause(List<Executions> history) {
        return latestCauses(history).stream()
                .anyMatch(cause -> Classifier.ofCause(history, cause).classification().testClass == TestClass.FLAKY);
    }

    /** Higher for a class that asks for more attention. */
    public int urgency() {
        return List.of(TestClass.STABLE, TestClass.FIXED, TestClass.FLAKY, TestClass.BROKEN)
                .indexOf(testClass);
    }

    private static List<Long> latestCauses(List<Executions> history) {
        return IntStream.range(0, history.size())
                .mapToObj(back -> history.get(history.size() - 1 - back))
                .flatMap(run -> run.causes().stream().sorted())
                .distinct()
                .limit(MOST_CAUSES)
                .toList();
    }
}

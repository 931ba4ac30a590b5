package io.clpulse.processors.flakiness;

import java.util.List;

/**
 * A test's class after its latest run.
 *
 * @param since the index in the history of the run where the class began: for a broken test, its first bad run
 * @param rate over the whole history
 */
public record Classification(TestClass testClass, int since, FailureRate rate) {
    /** Classifies a history, oldest run first. Runs in which the test neither passed nor failed say nothing. */
    public static Classification of(List<RunTally> history) {
        Classifier classifier = new Classifier();
        history.forEach(classifier::add);
        return classifier.classification();
    }
}

package io.clpulse.schemas;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides a run's outcome from its verdicts and notices, taken in order. */
public final class OutcomeRule {
    /** By test, the parts whose failure no retry has made up for. A null part is the test itself. */
    private final Map<String, Set<@Nullable String>> failing = new HashMap<>();

    private final Map<String, Set<@Nullable String>> unexpectedlyPassing = new HashMap<>();
    private boolean failedOutsideTests;
    private boolean unfinished;
    private boolean somethingGoodRan;

    public void add(Verdict verdict) {
        Status status = verdict.getStatus();
        if (Statuses.isUnexpectedFailure(status) && !verdict.getDeclaredFlake()) {
            mark(failing, verdict);
        } else if (status == Status.UNEXPECTED_PASS && !verdict.getDeclaredFlake()) {
            mark(unexpectedlyPassing, verdict);
        }
        if (verdict.getRetry() && Statuses.isPass(status)) {
            forgive(verdict);
        }
        unfinished |= Statuses.isUnfinished(status);
        somethingGoodRan |= Statuses.isGood(status);
    }

    public void add(Notice notice) {
        failedOutsideTests |= notice.getSeverity() == Severity.FAILURE;
        unfinished |= notice.getSeverity() == Severity.INCOMPLETE;
    }

    /** Whether this test or subtest, as it stands, makes the run fail. */
    public boolean failsRun(String test, @Nullable String subtest) {
        return isMarked(failing, test, subtest) || isMarked(unexpectedlyPassing, test, subtest);
    }

    /** The outcome of a run that ended this way, or is still open when the ending is null. */
    public Outcome outcome(@Nullable Ending ending) {
        if (ending == null) {
            return Outcome.RUNNING;
        }
        if (failedOutsideTests || !failing.isEmpty() || !unexpectedlyPassing.isEmpty()) {
            return Outcome.FAILED;
        }
        return ending == Ending.COMPLETED && somethingGoodRan && !unfinished ? Outcome.PASSED : Outcome.INCOMPLETE;
    }

    /** A passing retry makes up for that test or subtest alone: a subtest must pass again itself. */
    private void forgive(Verdict verdict) {
        Set<@Nullable String> parts = failing.get(verdict.getTest());
        if (parts != null && parts.remove(verdict.getSubtest()) && parts.isEmpty()) {
            failing.remove(verdict.getTest());
        }
    }

    private static void mark(Map<String, Set<@Nullable String>> marks, Verdict verdict) {
        marks.computeIfAbsent(verdict.getTest(), test -> new HashSet<>()).add(verdict.getSubtest());
    }

    private static boolean isMarked(Map<String, Set<@Nullable String>> marks, String test, @Nullable String subtest) {
        Set<@Nullable String> parts = marks.get(test);
        return parts != null && parts.contains(subtest);
    }
}

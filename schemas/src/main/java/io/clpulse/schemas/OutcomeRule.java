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
    /** The tests and subtests with a failure that no retry has made up for. */
    private final Map<TestPart, Failing> failing = new HashMap<>();

    private final Set<TestPart> unexpectedlyPassing = new HashSet<>();
    private boolean failedOutsideTests;
    private boolean unfinished;
    private boolean somethingGoodRan;

    private record TestPart(String test, @Nullable String subtest) {}

    /** A retry is for the latest failure alone, so an earlier repeat's stands. */
    private enum Failing {
        AWAITING_RETRY,
        BEING_RETRIED,
        FOR_GOOD
    }

    public void add(Verdict verdict) {
        Status status = verdict.getStatus();
        TestPart part = new TestPart(verdict.getTest(), verdict.getSubtest());
        boolean failed = Statuses.isUnexpectedFailure(status) && !verdict.getDeclaredFlake();
        failing.compute(part, (same, before) -> next(before, failed, verdict));
        if (status == Status.UNEXPECTED_PASS && !verdict.getDeclaredFlake()) {
            unexpectedlyPassing.add(part);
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
        TestPart part = new TestPart(test, subtest);
        return failing.containsKey(part) || unexpectedlyPassing.contains(part);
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
    private static @Nullable Failing next(@Nullable Failing before, boolean failed, Verdict verdict) {
        if (before == Failing.FOR_GOOD) {
            return before;
        }
        if (verdict.getRetry()) {
            boolean stillFails = failed || (before != null && !Statuses.isPass(verdict.getStatus()));
            return stillFails ? Failing.BEING_RETRIED : null;
        }
        if (before == null) {
            return failed ? Failing.AWAITING_RETRY : null;
        }
        return failed || before == Failing.BEING_RETRIED ? Failing.FOR_GOOD : before;
    }
}

package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry's executions by one ctest command. Only --repeat until-pass and after-timeout run an entry again after a
 * failure, so that is a retry; until-fail runs it again after a pass, which is a repeat.
 */
final class CtestEntry {
    private record Name(String test, @Nullable String subtest) {}

    private final Results results;
    private final Set<Name> failing = new HashSet<>();
    private final Set<Name> retried = new HashSet<>();

    /** Failures outside its tests. No verdict can take a notice back, so they wait until no retry can come. */
    private final Set<Notice> waiting = new LinkedHashSet<>();

    private @Nullable Status status;
    private boolean retrying;
    private boolean whole = true;

    CtestEntry(Results results) {
        this.results = results;
    }

    /** Null until an execution has ended. */
    @Nullable
    Status status() {
        return status;
    }

    void beginAttempt() {
        retrying = status != null && Statuses.isUnexpectedFailure(status);
        retried.clear();
        if (retrying) {
            retried.addAll(failing);
        }
    }

    /** Marks a failed test's first verdict in a retry. Any more are the program's own repeats. */
    void review(Verdict verdict) {
        Name name = new Name(verdict.getTest(), verdict.getSubtest());
        if (retried.remove(name)) {
            verdict.setRetry(true);
            if (Statuses.isPass(verdict.getStatus())) {
                failing.remove(name);
            }
        }
        if (Statuses.isUnexpectedFailure(verdict.getStatus())) {
            failing.add(name);
        }
    }

    /** Whether this attempt has yet to give a verdict for a test that it retries. */
    boolean owesRetry(String test) {
        return retried.contains(new Name(test, null));
    }

    void endAttempt(Status ending, boolean reachedItsEnd, Collection<Notice> notices) {
        if (retrying && ending == Status.PASS) {
            waiting.forEach(notice -> results.notice(new Notice(
                    Severity.WARNING,
                    "before a retry that passed: " + notice.getMessage(),
                    notice.getTest(),
                    notice.getLocation())));
            waiting.clear();
            whole = true;
        }
        status = ending;
        whole &= reachedItsEnd;
        waiting.addAll(notices);
        if (!Statuses.isUnexpectedFailure(ending)) {
            close();
        }
    }

    /** Gives the notices that wait, and returns whether its process reached its end. */
    boolean close() {
        waiting.forEach(results::notice);
        waiting.clear();
        return whole;
    }
}

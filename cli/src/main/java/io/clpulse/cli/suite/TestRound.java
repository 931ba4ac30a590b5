package io.clpulse.cli.suite;

import io.clpulse.executor.trace.TestWork;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One execution of a test, with its subtests. */
record TestRound(String test, int iteration) {
    /** The one that an event's payload is a part of. */
    static Optional<TestRound> of(Object payload) {
        TestWork work = TestWork.of(payload);
        if (work != null) {
            return named(work.test(), work.iteration());
        }
        if (payload instanceof Verdict verdict) {
            return named(verdict.getTest(), verdict.getIteration());
        }
        return payload instanceof TestStarted started
                ? named(started.getTest(), started.getIteration())
                : Optional.empty();
    }

    static void renumber(Object payload, int iteration) {
        TestWork work = TestWork.of(payload);
        if (work != null) {
            work.setIteration(iteration);
        } else if (payload instanceof Verdict verdict) {
            verdict.setIteration(iteration);
        } else if (payload instanceof TestStarted started) {
            started.setIteration(iteration);
        }
    }

    private static Optional<TestRound> named(@Nullable String test, int iteration) {
        return test == null ? Optional.empty() : Optional.of(new TestRound(test, iteration));
    }
}

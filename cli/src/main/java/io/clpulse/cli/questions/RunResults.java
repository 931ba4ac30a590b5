package io.clpulse.cli.questions;

import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Run;
import io.clpulse.query.questions.RunDetails;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import java.util.Map;
import java.util.function.Consumer;

/** What a report needs of a run, be it in the archive or known only to the command that made it. */
public interface RunResults {
    RunDetails details();

    /** How many tests and subtests have each standing. */
    Map<Standing, Long> counts();

    void forEachResult(Consumer<TestResult> action);

    /** By cause, new ones first. */
    Found<FailureGroup> failures(int limit);

    Found<FailureGroup> unfinished(int limit);

    static RunResults stored(Questions questions, Run run) {
        RunDetails details = questions.details(run);
        return new RunResults() {
            @Override
            public RunDetails details() {
                return details;
            }

            @Override
            public Map<Standing, Long> counts() {
                return run.ending() == null ? Map.of() : questions.resultCounts(run);
            }

            @Override
            public void forEachResult(Consumer<TestResult> action) {
                // A run that ended since it was looked up has results that its outcome here does not cover.
                if (run.ending() != null) {
                    questions.forEachResult(run, Integer.MAX_VALUE, action);
                }
            }

            @Override
            public Found<FailureGroup> failures(int limit) {
                return questions.failures(run, limit);
            }

            @Override
            public Found<FailureGroup> unfinished(int limit) {
                return questions.unfinished(run, limit);
            }
        };
    }
}

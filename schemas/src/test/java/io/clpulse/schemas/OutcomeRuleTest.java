package io.clpulse.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeRuleTest {
    private final OutcomeRule rule = new OutcomeRule();

    @ParameterizedTest
    @CsvSource({
        "PASS, PASSED, PASSED",
        "WARN, PASSED, PASSED",
        "EXPECTED_FAIL, PASSED, PASSED",
        "FAIL, FAILED, FAILED",
        "CRASH, FAILED, FAILED",
        "TIMEOUT, FAILED, FAILED",
        "UNEXPECTED_PASS, FAILED, FAILED",
        "INCOMPLETE, INCOMPLETE, INCOMPLETE",
        "NOT_RUN, INCOMPLETE, INCOMPLETE",
        "SKIP, INCOMPLETE, PASSED",
        "DISABLED, INCOMPLETE, PASSED"
    })
    void eachStatusHasItsOutcomeAloneAndBesideAPass(Status status, Outcome alone, Outcome besideAPass) {
        rule.add(verdict("a", null, status));
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(alone);

        rule.add(verdict("b", null, Status.PASS));
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(besideAPass);
    }

    @ParameterizedTest
    @CsvSource({"COMPLETED, PASSED", "TRUNCATED, INCOMPLETE", "INTERRUPTED, INCOMPLETE", "LOST, INCOMPLETE", ", RUNNING"
    })
    void onlyAProperEndPasses(@Nullable Ending ending, Outcome outcome) {
        rule.add(verdict("a", null, Status.PASS));

        assertThat(rule.outcome(ending)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({"INFO, PASSED", "WARNING, PASSED", "INCOMPLETE, INCOMPLETE", "FAILURE, FAILED"})
    void aNoticeWeighsByItsSeverity(Severity severity, Outcome outcome) {
        rule.add(verdict("a", null, Status.PASS));
        rule.add(Payloads.notice(severity, "outside any test"));

        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(outcome);
    }

    /** A letter is an execution that failed or passed, in lower case as a retry. */
    @ParameterizedTest
    @CsvSource({
        "Fp, false",
        "Ffp, false",
        "FpFp, false",
        "FPPp, false",
        "FfFp, true",
        "FFp, true",
        "FFpp, true",
        "FfPp, true",
        "Fpf, true"
    })
    void aRetryMakesUpForTheLatestFailureAlone(String executions, boolean fails) {
        OutcomeRule retried = new OutcomeRule();
        for (char execution : executions.toCharArray()) {
            Verdict verdict =
                    Payloads.verdict("a", null, 1, Character.toUpperCase(execution) == 'F' ? Status.FAIL : Status.PASS);
            verdict.setRetry(Character.isLowerCase(execution));
            retried.add(verdict);
        }

        assertThat(retried.failsRun("a", null)).isEqualTo(fails);
    }

    @Test
    void aRunWithoutTestsIsIncomplete() {
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aRetryMakesUpForAFailureAndARepeatDoesNot() {
        rule.add(verdict("a", null, Status.FAIL));
        rule.add(verdict("a", null, Status.PASS));
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.FAILED);

        rule.add(retry("a", null));
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aParentsRetryDoesNotClearASubtestThatDidNotRunAgain() {
        rule.add(verdict("a", "x", Status.FAIL));
        rule.add(verdict("a", null, Status.FAIL));
        rule.add(retry("a", null));

        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.FAILED);
        assertThat(rule.failsRun("a", "x")).isTrue();
        assertThat(rule.failsRun("a", null)).isFalse();
    }

    @Test
    void aDeclaredFlakeNeitherFailsARunNorPassesIt() {
        Verdict flake = verdict("a", null, Status.FAIL);
        flake.setDeclaredFlake(true);
        rule.add(flake);
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.INCOMPLETE);

        rule.add(verdict("b", null, Status.PASS));
        assertThat(rule.outcome(Ending.COMPLETED)).isEqualTo(Outcome.PASSED);
    }

    private static Verdict verdict(String test, @Nullable String subtest, Status status) {
        return Payloads.verdict(test, subtest, 1, status);
    }

    private static Verdict retry(String test, @Nullable String subtest) {
        Verdict retry = verdict(test, subtest, Status.PASS);
        retry.setRetry(true);
        return retry;
    }
}

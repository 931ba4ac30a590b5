package io.clpulse.cli.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.cli.session.Gate.GateAnswer;
import io.clpulse.cli.session.Gate.JudgedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.Fallbacks;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.InputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailOnTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            regression       | FAILED     | 0 | 3 | Gate passed: no regressions, 1 failure excused.
            regression       | PASSED     | 1 | 0 | Gate failed: 1 regression.
            skips            | FAILED     | 0 | 0 | Gate failed: 1 run did not pass.
            skips            | INCOMPLETE | 1 | 0 | Gate failed: 1 run did not pass.
            skips            | PASSED     | 0 | 2 | Gate failed: 2 new skips.
            skips            | PASSED     | 1 | 0 | Gate passed: every run passed, no new skips, 1 failure excused.
            Skips, regression| FAILED     | 2 | 1 | Gate failed: 2 regressions, 1 new skip.
            regression,skips | FAILED     | 0 | 0 | Gate passed: no regressions, no new skips, 1 failure excused.
            """)
    void oneRunAmongCleanOnesDecidesTheGate(String words, Outcome outcome, int regressions, int skips, String line) {
        GateAnswer answer = Gate.of(List.of(words.split(",")))
                .answer(List.of(judged(outcome, regressions, skips, 1), judged(Outcome.PASSED, 0, 0, 0)), List.of());

        assertThat(answer).isEqualTo(new GateAnswer(line.startsWith("Gate passed"), line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            regression          | 2 | 0 |       | false | Gate passed: no regressions.
            fallback            | 2 | 1 |       | false | Gate failed: 2 fallbacks.
            regression,fallback | 0 | 1 |       | false | Gate passed: no regressions, no new fallbacks, 1 known fallback.
            fallback            | 0 | 0 | blind | false | Gate passed: every run passed, but a run was not checked for fallbacks (blind).
            fallback            | 0 | 0 | blind | true  | Gate failed: a run cannot be checked for fallbacks (blind).
            """)
    void aGateOnFallbacksSaysWhatItCouldNotCheck(
            String words, int tests, int known, String unchecked, boolean inDoubt, String line) {
        GateAnswer answer = Gate.of(List.of(words.split(",")))
                .answer(
                        List.of(
                                judged(new Fallbacks(tests, known, List.of(), unchecked, inDoubt)),
                                judged(new Fallbacks(0, 0, List.of(), null, false))),
                        List.of());

        assertThat(answer).isEqualTo(new GateAnswer(line.startsWith("Gate passed"), line));
    }

    @Test
    void aServerThatKnowsNoFallbacksCannotPassTheirGate() {
        GateAnswer answer = Gate.of(List.of("fallback")).answer(List.of(judged(null)), List.of());

        assertThat(answer.passed()).isFalse();
        assertThat(answer.line()).contains("upgrade the server");
    }

    @Test
    void aGateNeverPassesOnNothingOrOnSomeOfItsInputs() {
        Gate gate = Gate.of(List.of("regression"));

        assertThat(gate.answer(List.of(), List.of()).passed()).isFalse();
        assertThat(gate.answer(List.of(judged(Outcome.PASSED, 0, 0, 0)), List.of("1 input could not be read")))
                .isEqualTo(new GateAnswer(false, "Gate failed: 1 input could not be read."));
    }

    @Test
    void anEmptyWordSetsNoGateAndAnUnknownOneIsRefused() {
        assertThat(Gate.of(List.of("", " ")).isSet()).isFalse();
        assertThatThrownBy(() -> Gate.of(List.of("regression", "skip")))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("regression, skips and fallback, not 'skip'");
    }

    private static JudgedRun judged(Outcome outcome, int regressions, int skips, int excused) {
        return new JudgedRun(
                outcome, new Receipt(regressions, List.of(), skips, excused, List.of(), List.of(), null, null));
    }

    private static JudgedRun judged(Fallbacks fallbacks) {
        return new JudgedRun(Outcome.PASSED, new Receipt(0, List.of(), 0, 0, List.of(), List.of(), null, fallbacks));
    }
}

package io.clpulse.cli.session;

import static io.clpulse.cli.terminal.TerminalText.count;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.questions.Ruling;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.Fallbacks;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.InputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --fail-on} asks for.
 *
 * @param onRegressions history decides which failures count; otherwise every run must have passed
 */
record Gate(boolean onRegressions, boolean onSkips, boolean onFallbacks) {
    private static final Fallbacks NOT_LOOKED_FOR =
            new Fallbacks(0, 0, List.of(), "the clpulse that judged it is too old; upgrade the server", true);

    record JudgedRun(Outcome outcome, Receipt receipt) {}

    record GateAnswer(boolean passed, String line) {
        static GateAnswer failed(List<String> causes) {
            return new GateAnswer(false, "Gate failed: " + String.join(", ", causes) + ".");
        }
    }

    /** The words that the option takes. */
    static final class Conditions implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("regression", "skips", "fallback").iterator();
        }
    }

    /** An empty word, as from an unset CI variable, asks for nothing. */
    static Gate of(List<String> words) {
        boolean regressions = false;
        boolean skips = false;
        boolean fallbacks = false;
        for (String word : words) {
            switch (word.strip().toLowerCase(Locale.ROOT)) {
                case "regression" -> regressions = true;
                case "skips" -> skips = true;
                case "fallback" -> fallbacks = true;
                case "" -> {}
                default ->
                    throw new InputException(
                            "--fail-on takes any of regression, skips and fallback, not '%s'.".formatted(word));
            }
        }
        return new Gate(regressions, skips, fallbacks);
    }

    boolean isSet() {
        return onRegressions || onSkips || onFallbacks;
    }

    /** The judgement counts a run that did not finish its tests as a regression. Any other obstacle fails it too. */
    GateAnswer answer(Collection<JudgedRun> runs, List<String> obstacles) {
        long regressions = sum(runs, Receipt::regressions);
        long skips = sum(runs, Receipt::newSkips);
        long notPassed =
                runs.stream().filter(run -> run.outcome() != Outcome.PASSED).count();
        List<String> causes = new ArrayList<>();
        if (onRegressions && regressions > 0) {
            causes.add(count(regressions, "regression"));
        }
        if (!onRegressions && notPassed > 0) {
            causes.add(count(notPassed, "run") + " did not pass");
        }
        if (onSkips && skips > 0) {
            causes.add(count(skips, "new skip"));
        }
        Fallbacks fallbacks = fallbacks(runs);
        if (fallbacks.tests() > 0) {
            causes.add(count(fallbacks.tests(), "fallback"));
        }
        if (fallbacks.inDoubt()) {
            causes.add("a run cannot be checked for fallbacks (" + fallbacks.unchecked() + ")");
        }
        causes.addAll(obstacles);
        if (causes.isEmpty() && runs.isEmpty()) {
            causes.add("there is no run to judge");
        }
        if (!causes.isEmpty()) {
            return GateAnswer.failed(causes);
        }
        long excused = sum(runs, Receipt::excused);
        return new GateAnswer(
                true,
                "Gate passed: "
                        + (onRegressions ? "no regressions" : "every run passed")
                        + (onSkips ? ", no new skips" : "")
                        + (onFallbacks ? passedWith(fallbacks) : "")
                        + (excused > 0 ? ", " + count(excused, "failure") + " excused." : "."));
    }

    /** The answer is null if the gate is not set. */
    Ruling ruling(@Nullable GateAnswer answer, List<String> problems) {
        return answer == null
                ? new Ruling(false, null, false, problems)
                : new Ruling(onRegressions, answer.line(), !answer.passed(), problems);
    }

    /** A line for each of the first fallbacks that fail it. Their tests passed, so no report lists them as failures. */
    List<String> fallbackLines(Collection<JudgedRun> runs) {
        return fallbacks(runs).lines();
    }

    /** None unless the gate asks. */
    private Fallbacks fallbacks(Collection<JudgedRun> runs) {
        return runs.stream()
                .filter(run -> onFallbacks)
                .map(run -> requireNonNullElse(run.receipt().fallback(), NOT_LOOKED_FOR))
                .reduce(new Fallbacks(0, 0, List.of(), null, false), Fallbacks::plus);
    }

    private static String passedWith(Fallbacks fallbacks) {
        return (fallbacks.unchecked() == null
                        ? ", no new fallbacks"
                        : ", but a run was not checked for fallbacks (" + fallbacks.unchecked() + ")")
                + (fallbacks.known() > 0 ? ", " + count(fallbacks.known(), "known fallback") : "");
    }

    private static long sum(Collection<JudgedRun> runs, ToIntFunction<Receipt> figure) {
        return runs.stream()
                .map(JudgedRun::receipt)
                .mapToLong(figure::applyAsInt)
                .sum();
    }
}

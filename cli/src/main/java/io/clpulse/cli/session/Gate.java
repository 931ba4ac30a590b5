package io.clpulse.cli.session;

import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.questions.Ruling;
import io.clpulse.ingest.delivery.Receipt;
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
record Gate(boolean onRegressions, boolean onSkips) {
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
            return List.of("regression", "skips").iterator();
        }
    }

    /** An empty word, as from an unset CI variable, asks for nothing. */
    static Gate of(List<String> words) {
        boolean regressions = false;
        boolean skips = false;
        for (String word : words) {
            switch (word.strip().toLowerCase(Locale.ROOT)) {
                case "regression" -> regressions = true;
                case "skips" -> skips = true;
                case "" -> {}
                default ->
                    throw new InputException("--fail-on takes regression, skips or both, not '%s'.".formatted(word));
            }
        }
        return new Gate(regressions, skips);
    }

    boolean isSet() {
        return onRegressions || onSkips;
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
                        + (excused > 0 ? ", " + count(excused, "failure") + " excused." : "."));
    }

    /** The answer is null if the gate is not set. */
    Ruling ruling(@Nullable GateAnswer answer, List<String> problems) {
        return answer == null
                ? new Ruling(false, null, false, problems)
                : new Ruling(onRegressions, answer.line(), !answer.passed(), problems);
    }

    private static long sum(Collection<JudgedRun> runs, ToIntFunction<Receipt> figure) {
        return runs.stream()
                .map(JudgedRun::receipt)
                .mapToLong(figure::applyAsInt)
                .sum();
    }
}

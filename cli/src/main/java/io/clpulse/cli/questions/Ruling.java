package io.clpulse.cli.questions;

import io.clpulse.query.questions.RunDetails;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a command made of its runs. Its reports must agree with it.
 *
 * @param onRegressions history decides which failures count
 * @param gate the gate's answer, if there is a gate
 * @param problems what went wrong outside every run
 */
public record Ruling(boolean onRegressions, @Nullable String gate, boolean gateFailed, List<String> problems) {
    /** Each run stands by its own outcome. */
    static final Ruling NONE = new Ruling(false, null, false, List.of());

    public static Ruling broken(String problem) {
        return new Ruling(false, null, false, List.of(problem));
    }

    boolean goesByMarks(RunDetails run) {
        return onRegressions && run.regressions() != null;
    }

    /** Whether the run, taken alone, is no obstacle. */
    boolean accepts(RunDetails run) {
        return goesByMarks(run)
                ? Long.valueOf(0).equals(run.regressions())
                : run.run().outcome().equals("passed");
    }
}

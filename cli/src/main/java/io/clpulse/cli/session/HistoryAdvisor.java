package io.clpulse.cli.session;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.delivery.FailedParts;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.executor.rerun.RerunAdvisor;
import io.clpulse.executor.rerun.RerunPlan;
import io.clpulse.processors.history.Reruns;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.util.Map;
import java.util.TreeMap;

/** Asks history what a run should execute again to settle its gate, and says on the terminal what and why. */
record HistoryAdvisor(SessionRun run, Delivery delivery) implements RerunAdvisor {
    private static final int MOST_NAMED = 20;

    @Override
    public RerunPlan advise() {
        RunInfo info = run.info();
        // Only the pipeline knows which branches are main ones.
        boolean mayBeChange = info.getBase() != null || info.getBranch() != null;
        if (!mayBeChange && !run.hasFailed()) {
            return RerunPlan.NOTHING;
        }
        Reruns reruns;
        try {
            reruns = delivery.reruns(mayBeChange ? run.snapshot() : FailedParts.of(run.snapshot()));
        } catch (EnvironmentException | InputException e) {
            Terminal.warn("Nothing is rerun, so no known flake or slow-down can be settled: " + Problems.reason(e));
            return RerunPlan.NOTHING;
        }
        announce(
                reruns.flakes(), "Rerunning %s until it passes, at most %s: it is a known flake, and has only failed.");
        announce(reruns.timings(), "Rerunning %s %s: it looks slower than in the base.");
        return new RerunPlan(reruns.flakes(), reruns.timings());
    }

    private static void announce(Map<String, Integer> executions, String sentence) {
        new TreeMap<>(executions)
                .entrySet().stream()
                        .limit(MOST_NAMED)
                        .forEach(test -> Terminal.note(
                                sentence.formatted(test.getKey(), TerminalText.count(test.getValue(), "time"))));
        if (executions.size() > MOST_NAMED) {
            Terminal.note("Rerunning %d more for the same reason.".formatted(executions.size() - MOST_NAMED));
        }
    }
}

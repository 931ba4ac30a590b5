package io.clpulse.executor.explain;

import io.clpulse.executor.diagnosis.Diagnoser;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.rerun.Inquest;
import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each chosen failure of one run a finding, in turn and within the budget. Nothing that goes wrong here stops the run. */
public final class Explainer implements Inquest {
    private final ExplainSettings settings;
    private final Supplier<List<RedTest>> failures;
    private final FindingWriter findings;
    private final BooleanSupplier cancelled;
    private final Consumer<String> progress;
    private final List<Explanation> explanations = new CopyOnWriteArrayList<>();
    private List<RedTest> chosen = List.of();
    private Map<String, String> diagnoserEnvironment = Map.of();
    private @Nullable Diagnoser diagnoser;

    public Explainer(
            ExplainSettings settings,
            Supplier<List<RedTest>> failures,
            RunSink run,
            BooleanSupplier cancelled,
            Consumer<String> progress) {
        this.settings = settings;
        this.failures = failures;
        this.findings = new FindingWriter(run, settings.evidence());
        this.cancelled = cancelled;
        this.progress = progress;
    }

    /** In the order of the failures. Ctrl-C leaves out those that were not finished. */
    public List<Explanation> explanations() {
        return List.copyOf(explanations);
    }

    @Override
    public List<String> choose() {
        chosen = failures.get();
        return chosen.stream().map(RedTest::test).toList();
    }

    @Override
    public void hold(Function<String, Optional<Rehearsal>> rehearsals) {
        Instant deadline = Instant.now().plus(settings.budget());
        try {
            for (int done = 0; done < chosen.size() && !cancelled.getAsBoolean(); done++) {
                RedTest failure = chosen.get(done);
                Instant now = Instant.now();
                if (now.isBefore(deadline)) {
                    progress.accept("Explaining %s (%d of %d).".formatted(failure.test(), done + 1, chosen.size()));
                    // Half of its share, so that a flake that does not show leaves time for its replay and the others.
                    Duration share = Duration.between(now, deadline).dividedBy(2L * (chosen.size() - done));
                    explain(failure, rehearsals, new Investigation.Allowance(now.plus(share), deadline, cancelled));
                } else {
                    leave(failure, "the time for explaining ran out; raise --explain-budget");
                }
            }
        } finally {
            closeDiagnoser();
        }
    }

    private void explain(
            RedTest failure, Function<String, Optional<Rehearsal>> rehearsals, Investigation.Allowance allowance) {
        try (Rehearsal rehearsal = rehearsals.apply(failure.test()).orElse(null)) {
            if (rehearsal == null) {
                leave(failure, "it did not start in this command, or it needs piglit's cl-program-tester to run alone");
                return;
            }
            Map<String, String> environment = rehearsal.environment();
            try (CaptureStage stage = new CaptureStage(rehearsal, settings)) {
                Diagnosis diagnosis = new Investigation(failure, settings, stage, diagnoser(environment), allowance)
                        .conduct(chosen.size() == 1);
                if (!cancelled.getAsBoolean()) {
                    explanations.add(findings.write(failure.test(), diagnosis, DriverVariables.of(environment)));
                }
            }
        } catch (IOException | EnvironmentException | InputException e) {
            leave(failure, Problems.reason(e));
        }
    }

    private void leave(RedTest failure, String reason) {
        if (!cancelled.getAsBoolean()) {
            explanations.add(findings.writeUnexamined(failure.test(), reason));
        }
    }

    /** Its workers are kept for as long as the failures have one driver. */
    private Diagnoser diagnoser(Map<String, String> environment) {
        if (diagnoser == null || !environment.equals(diagnoserEnvironment)) {
            closeDiagnoser();
            diagnoser = settings.diagnoser(environment);
            diagnoserEnvironment = environment;
        }
        return diagnoser;
    }

    private void closeDiagnoser() {
        if (diagnoser != null) {
            diagnoser.close();
            diagnoser = null;
        }
    }
}

package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayResult;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays alone the steps that were in progress when the captured process ended. */
final class DeathCheck {
    private static final int MAX_STEPS = 4;
    private static final Duration LEAST_LIMIT = Duration.ofSeconds(5);
    private static final Duration MOST_LIMIT = Duration.ofSeconds(60);
    private static final int TIMES_THE_REFERENCE = 10;

    private final Docket docket;

    /** If the reference dies too, an earlier launch may have made the step's input, and is the better finding. */
    record Confirmed(Accusation accusation, boolean referenceToo) {}

    DeathCheck(Docket docket) {
        this.docket = docket;
    }

    Optional<Confirmed> run() {
        List<CapturedStep> open = docket.inquiry().capture().steps().stream()
                .filter(step -> step.ending().inProgress())
                .sorted(Comparator.comparingInt(CapturedStep::index).reversed())
                .limit(MAX_STEPS)
                .toList();
        Inquiry.TestEnd end = docket.inquiry().end();
        if (open.isEmpty()
                && end != Inquiry.TestEnd.FAILED
                && !docket.inquiry().capture().stopped()) {
            docket.note("no launch or build was in progress when the test "
                    + (end == Inquiry.TestEnd.CRASHED ? "crashed" : "ran out of time"));
        }
        return open.stream().flatMap(step -> confirm(step).stream()).findFirst();
    }

    private Optional<Confirmed> confirm(CapturedStep step) {
        docket.tested().refresh();
        Duration whole = limit(docket.inquiry().testTime());
        long startNs = System.nanoTime();
        Optional<ReplayResult> onReference =
                docket.reference().map(driver -> docket.replay(driver, step, Regimen.AS_CAPTURED, whole));
        boolean fine =
                onReference.filter(ReplayResult.Finished.class::isInstance).isPresent();
        Duration ample = Duration.ofNanos(System.nanoTime() - startNs).multipliedBy(TIMES_THE_REFERENCE);
        // A step that was merely slow ends within the time that the whole test had.
        Duration limit = limit(fine && docket.sameDriver(step) && ample.compareTo(whole) < 0 ? ample : whole);
        ReplayResult result = docket.replay(docket.tested(), step, Regimen.AS_CAPTURED, limit);

        String subject = DiagnosisWords.subject(step);
        String kernel = RefusalCheck.kernel(step, "");
        boolean too = onReference
                .filter(other -> other instanceof ReplayResult.Crashed || other instanceof ReplayResult.Stalled)
                .isPresent();
        String comparison = onReference
                .map(other -> "On the reference " + other.describe()
                        + (too ? ", so the fault may lie in the kernel or in what it is given." : "."))
                .orElse("No reference was given, so the fault may lie in the driver, the kernel or what it is given.");
        if (result instanceof ReplayResult.Crashed crash) {
            return Optional.of(new Confirmed(
                    new Accusation(
                            Diagnosis.Kind.CRASH,
                            new Diagnosis.Culprit(step, kernel, new Manifestation.Dies(crash.cause())),
                            subject + " crashes, also alone: " + crash.cause(),
                            (comparison + "\n" + crash.output()).strip()),
                    too));
        }
        if (result instanceof ReplayResult.Stalled) {
            return Optional.of(new Confirmed(
                    new Accusation(
                            Diagnosis.Kind.HANG,
                            new Diagnosis.Culprit(step, kernel, new Manifestation.Hangs(limit)),
                            subject + " does not end, also alone within " + limit.toSeconds() + " s",
                            comparison),
                    too));
        }
        docket.note(subject + " was in progress when the test ended, but alone " + result.describe());
        return Optional.empty();
    }

    /** Each of two drivers may use up a limit, and the answer must still come in time. */
    private Duration limit(Duration wanted) {
        Duration most = Stream.of(wanted, MOST_LIMIT, docket.timeLeft().dividedBy(3))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return Duration.ofSeconds(Math.max(most.plusMillis(999).toSeconds(), LEAST_LIMIT.toSeconds()));
    }
}

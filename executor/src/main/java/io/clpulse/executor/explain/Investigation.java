package io.clpulse.executor.explain;

import io.clpulse.executor.capture.Capture;
import io.clpulse.executor.diagnosis.Diagnoser;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.Inquiry;
import io.clpulse.executor.diagnosis.Inquiry.TestEnd;
import io.clpulse.executor.explain.CaptureStage.Captured;
import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.rerun.Rehearsal.Cast;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reruns one test under capture until it fails again, and has that capture diagnosed. */
final class Investigation {
    /** Of a flake's reruns, every so many are in company, where it may need to be. */
    private static final int COMPANY_EVERY = 4;

    private final RedTest failure;
    private final ExplainSettings settings;
    private final CaptureStage stage;
    private final Diagnoser diagnoser;
    private final Allowance allowance;
    private final List<String> notes = new ArrayList<>();
    private int passes;
    private boolean passedInCompany;

    /** No test that keeps passing is started again after the first instant, and nothing goes on past the second. */
    record Allowance(Instant forReruns, Instant deadline, BooleanSupplier cancelled) {}

    Investigation(
            RedTest failure, ExplainSettings settings, CaptureStage stage, Diagnoser diagnoser, Allowance allowance) {
        this.failure = failure;
        this.settings = settings;
        this.stage = stage;
        this.diagnoser = diagnoser;
        this.allowance = allowance;
    }

    /** If it is the run's only failure, no other test's launches are claimed by a failure of their own. */
    Diagnosis conduct(boolean onlyFailure) throws IOException {
        boolean alone = stage.canRunAlone();
        int certain = alone ? 2 : 1;
        Diagnosis ofAPass = null;
        for (int rerun = 1; mayStart(rerun, certain); rerun++) {
            Cast cast = !alone || rerun % COMPANY_EVERY == 2 ? Cast.IN_COMPANY : Cast.ALONE;
            Captured captured = capture(cast);
            TestEnd end = endOf(captured);
            if (end != TestEnd.PASSED) {
                return noted(ofFailure(captured, end, onlyFailure));
            }
            boolean ran = Statuses.isGood(captured.take().status());
            passes += ran ? 1 : 0;
            passedInCompany |= ran && cast == Cast.IN_COMPANY;
            if (rerun == certain && passes == 0) {
                return none("not examined: the test did not run under capture", null);
            }
            if (ofAPass == null && ran && rerun >= certain) {
                ofAPass = diagnose(own(captured), captured, TestEnd.PASSED);
                if (ofAPass.kind() == Diagnosis.Kind.UNSTABLE) {
                    notes.add("the test passed under capture, but this launch varies by itself");
                    return noted(ofAPass);
                }
            }
        }
        notes.addAll(ofAPass == null ? List.of() : ofAPass.notes());
        return passes == 0
                ? none("not examined: the time for explaining ran out; raise --explain-budget", null)
                : none(
                        "the failure vanished under capture: the test passed %d %s"
                                .formatted(passes, passes == 1 ? "rerun" : "reruns"),
                        "a rare flake may need more of --explain-reruns and --explain-budget");
    }

    private boolean mayStart(int rerun, int certain) {
        return !allowance.cancelled().getAsBoolean()
                && rerun <= Math.max(certain, settings.reruns())
                && Instant.now().isBefore(rerun <= certain ? allowance.deadline() : allowance.forReruns());
    }

    /** A third of the time that is left stays for replaying what was captured. */
    private Captured capture(Cast cast) throws IOException {
        Duration left = Duration.between(Instant.now(), allowance.deadline());
        return stage.run(
                cast,
                failure.status() == Status.TIMEOUT,
                allowance.deadline().minus(left.dividedBy(3)),
                allowance.cancelled());
    }

    private TestEnd endOf(Captured captured) {
        if (captured.stalled()) {
            return TestEnd.TIMED_OUT;
        }
        return switch (captured.take().status()) {
            case FAIL -> TestEnd.FAILED;
            case CRASH -> TestEnd.CRASHED;
            case TIMEOUT -> TestEnd.TIMED_OUT;
            case INCOMPLETE -> {
                notes.add("the rerun was stopped after %d s, to keep to --explain-budget"
                        .formatted(captured.time().toSeconds()));
                yield isFlaky()
                        ? TestEnd.PASSED
                        : failure.status() == Status.TIMEOUT ? TestEnd.TIMED_OUT : TestEnd.FAILED;
            }
            default -> TestEnd.PASSED;
        };
    }

    private Diagnosis ofFailure(Captured captured, TestEnd end, boolean onlyFailure) {
        if (!captured.capture().loaded()) {
            return none(
                    "nothing was captured: the program did not start OpenCL, or did not load the capture layer",
                    "'clpulse doctor' says whether this machine's OpenCL loader loads layers");
        }
        boolean needsCompany = captured.cast() == Cast.IN_COMPANY && passes > 0 && !passedInCompany && !failure.flaky();
        if (needsCompany) {
            notes.add("the test passed alone, and failed after the tests before it");
        } else if (passes > 0) {
            notes.add("the test is flaky: it failed again in rerun " + (passes + 1));
        }
        Capture own = own(captured);
        Diagnosis diagnosis = diagnose(own, captured, end);
        Rehearsal.OwnLaunches share = captured.take().own();
        if (diagnosis.culprit() != null && share == null && !onlyFailure && captured.cast() == Cast.IN_COMPANY) {
            notes.add("other tests that failed ran in the same process, and this fault may be theirs");
        }
        if (diagnosis.culprit() == null && share != null && share.first() > 0 && (needsCompany || onlyFailure)) {
            Diagnosis earlier = diagnose(CaptureShare.before(captured.capture(), share), captured, TestEnd.FAILED);
            if (earlier.culprit() != null) {
                notes.add("the fault shows before this test begins, in the same process");
                return earlier;
            }
        }
        return diagnosis;
    }

    private static Capture own(Captured captured) {
        Rehearsal.OwnLaunches share = captured.take().own();
        Status status = captured.take().status();
        boolean last = status == Status.CRASH || status == Status.TIMEOUT || status == Status.INCOMPLETE;
        return share == null ? captured.capture() : CaptureShare.of(captured.capture(), share, last);
    }

    private Diagnosis diagnose(Capture capture, Captured captured, TestEnd end) {
        return diagnoser.diagnose(
                new Inquiry(capture, end, captured.time(), isFlaky(), allowance.deadline(), allowance.cancelled()));
    }

    private boolean isFlaky() {
        return failure.flaky() || passes > 0;
    }

    private Diagnosis none(String summary, @Nullable String note) {
        return noted(new Diagnosis(
                Diagnosis.Kind.NONE, null, summary, "", Stream.ofNullable(note).toList(), null, 0));
    }

    private Diagnosis noted(Diagnosis found) {
        return new Diagnosis(
                found.kind(),
                found.culprit(),
                found.summary(),
                found.detail(),
                Stream.concat(notes.stream(), found.notes().stream()).distinct().toList(),
                found.reference() == null ? null : settings.describeReference(found.reference()),
                found.checked());
    }
}

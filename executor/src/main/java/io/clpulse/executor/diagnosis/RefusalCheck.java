package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayResult;
import io.clpulse.executor.replay.ReplayResult.Refused;
import io.clpulse.schemas.ErrorCodes;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Looks into the builds and calls that returned an error. Many tests provoke one, so an error alone proves nothing. */
final class RefusalCheck {
    private final Docket docket;
    private final List<CapturedStep> steps;

    /** The last of each kind, in the order of the first. */
    private final Map<List<Object>, CapturedStep> refused = new LinkedHashMap<>();

    RefusalCheck(Docket docket) {
        this.docket = docket;
        this.steps = docket.inquiry().capture().steps();
        steps.stream().filter(step -> step.ending().error() != 0).forEach(step -> refused.put(kind(step), step));
    }

    Optional<Accusation> run() {
        return refused.values().stream().flatMap(step -> examine(step).stream()).findFirst();
    }

    static @Nullable String kernel(CapturedStep step, String log) {
        if (step instanceof CapturedBuild build) {
            return KernelText.blamed(KernelText.source(build.program()), log).orElse(null);
        }
        if (step instanceof CapturedCall call) {
            if (call.request() instanceof CapturedCall.SetArgument set) {
                return set.kernel();
            }
            return call.request() instanceof CapturedCall.NewKernel kernel ? kernel.kernel() : null;
        }
        return ((CapturedLaunch) step).kernel();
    }

    private Optional<Accusation> examine(CapturedStep step) {
        String what = DiagnosisWords.subject(step) + " failed with "
                + ErrorCodes.describe(step.ending().error());
        ReplayResult onReference = docket.reference()
                .map(driver -> docket.replay(driver, step, Regimen.AS_CAPTURED))
                .orElse(null);
        boolean referenceAccepts = onReference instanceof ReplayResult.Finished;
        Optional<String> doubt = doubt(step, onReference);
        if (doubt.isPresent()) {
            docket.note(what + ", but " + doubt.get());
            return Optional.empty();
        }
        docket.tested().refresh();
        ReplayResult result = docket.replay(docket.tested(), step, Regimen.AS_CAPTURED);
        if (!(result instanceof Refused again) || again.error() != step.ending().error()) {
            docket.note(
                    what + ", but " + (result instanceof ReplayResult.Impossible ? "" : "alone ") + result.describe());
            return Optional.empty();
        }
        String known = referenceAccepts
                ? "The reference accepts it."
                : "No launch ran after it. Without a reference, it is not known whether the driver or the program is"
                        + " at fault, or whether the test expects this.";
        return Optional.of(new Accusation(
                step instanceof CapturedBuild ? Diagnosis.Kind.BUILD_FAILURE : Diagnosis.Kind.API_ERROR,
                new Diagnosis.Culprit(
                        step, kernel(step, again.log()), new Manifestation.Refuses(again.call(), again.error())),
                what + ", also alone",
                (known + "\n" + again.log()).strip()));
    }

    /** Why the error may have nothing to do with the failure. */
    private Optional<String> doubt(CapturedStep step, @Nullable ReplayResult onReference) {
        if (onReference instanceof Refused) {
            return Optional.of("the reference refuses it too, so the program is wrong or the test expects this");
        }
        if (onReference instanceof ReplayResult.Finished) {
            boolean coped = !docket.sameDriver(step)
                    && steps.stream().anyMatch(later -> isLaterLaunch(later, step) && makesUpFor(later, step));
            return coped ? Optional.of("the program then did it in another way") : Optional.empty();
        }
        if (onReference != null) {
            return Optional.of("it could not be tried on the reference: " + onReference.describe());
        }
        boolean provoking =
                !(step instanceof CapturedBuild) && step.ending().error() <= CL.CL_INVALID_VALUE && refused.size() > 1;
        boolean wentOn = provoking
                || docket.inquiry().end() == Inquiry.TestEnd.TIMED_OUT
                || docket.inquiry().capture().stopped()
                || steps.stream().anyMatch(later -> isLaterLaunch(later, step));
        return wentOn ? Optional.of("the test went on, and may expect this; a reference would tell") : Optional.empty();
    }

    private static boolean isLaterLaunch(CapturedStep later, CapturedStep step) {
        return later.index() > step.index()
                && later instanceof CapturedLaunch
                && later.ending().error() == 0;
    }

    /** Programs try out what a device can do, with other options or sizes. */
    private static boolean makesUpFor(CapturedStep later, CapturedStep step) {
        CapturedLaunch launch = (CapturedLaunch) later;
        if (step instanceof CapturedBuild build) {
            return launch.program() != null
                    && Objects.equals(launch.program().code(), build.program().code());
        }
        return !(step instanceof CapturedLaunch failed) || failed.kernel().equals(launch.kernel());
    }

    private static List<Object> kind(CapturedStep step) {
        Object subject;
        if (step instanceof CapturedLaunch launch) {
            subject = Arrays.asList(launch.program(), launch.kernel());
        } else {
            subject = step instanceof CapturedBuild build ? build.program() : ((CapturedCall) step).request();
        }
        return List.of(step.call(), step.ending().error(), subject);
    }
}

package io.clpulse.executor.explain;

import io.clpulse.executor.capture.Capture;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.rerun.Rehearsal.OwnLaunches;
import java.util.List;
import java.util.function.Predicate;

/** Cuts one test out of the capture of a process that ran several, so that it is not blamed for another's launch. */
final class CaptureShare {
    private CaptureShare() {}

    /** With the builds and calls around its launches. A test that ended its process has all that came later too. */
    static Capture of(Capture whole, OwnLaunches own, boolean endedProcess) {
        List<CapturedLaunch> traced = accepted(whole);
        boolean agrees = traced.stream()
                .skip(own.first())
                .limit(own.end() - own.first())
                .allMatch(launch -> own.kernels().contains(launch.kernel()));
        if (!agrees) {
            return with(
                    whole,
                    step -> step instanceof CapturedLaunch launch
                            ? own.kernels().contains(launch.kernel())
                            : endedProcess && step.ending().inProgress());
        }
        int after = indexOf(traced, own.first() - 1);
        int before = endedProcess ? Integer.MAX_VALUE : indexOf(traced, own.end());
        return with(whole, step -> step.index() > after && step.index() < before);
    }

    static Capture before(Capture whole, OwnLaunches own) {
        int last = indexOf(accepted(whole), own.first() - 1);
        return with(whole, step -> step.index() <= last);
    }

    /** A trace has no launch that the driver refused. */
    private static List<CapturedLaunch> accepted(Capture whole) {
        return whole.launches().stream()
                .filter(launch ->
                        launch.ending().error() == 0 || launch.ending().stage() == CapturedStep.Stage.COMPLETED)
                .toList();
    }

    private static int indexOf(List<CapturedLaunch> launches, long number) {
        if (number < 0) {
            return -1;
        }
        return number < launches.size() ? launches.get((int) number).index() : Integer.MAX_VALUE;
    }

    private static Capture with(Capture whole, Predicate<CapturedStep> kept) {
        return new Capture(
                whole.loaded(),
                whole.device(),
                whole.steps().stream().filter(kept).toList(),
                whole.gaps(),
                whole.stopped());
    }
}

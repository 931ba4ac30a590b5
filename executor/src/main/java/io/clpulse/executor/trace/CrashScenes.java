package io.clpulse.executor.trace;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Keeps the latest stack until a death claims it. A test that goes on to its end, as a death test does, discards it. */
final class CrashScenes {
    private final Callers callers;
    private TraceRecord.@Nullable Stack stack;
    private LaunchOwner owner = LaunchOwner.NONE;

    CrashScenes(Callers callers) {
        this.callers = callers;
    }

    void clear() {
        stack = null;
        callers.clear();
    }

    void add(TraceRecord.Stack latest, LaunchOwner itsOwner) {
        stack = latest;
        owner = itsOwner;
    }

    CrashScene ofTest(String test) {
        return stack != null && test.equals(owner.test()) ? scene(stack) : CrashScene.UNKNOWN;
    }

    void endTest(String test) {
        boolean earlier = stack != null
                && stack.outputPosition() != TraceRecord.UNKNOWN_POSITION
                && owner.equals(LaunchOwner.NONE);
        if (earlier || test.equals(owner.test())) {
            stack = null;
        }
    }

    CrashScene ofProcess(IntPredicate signals) {
        return stack != null && signals.test(stack.signal())
                ? scene(stack)
                : new CrashScene(null, callers.callInProgress());
    }

    private CrashScene scene(TraceRecord.Stack given) {
        return new CrashScene(NativeStack.describe(given.frames()), callers.name(given.call()));
    }
}

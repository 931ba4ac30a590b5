package io.clpulse.executor.framework;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a test with a verdict of its own. It depends on no other, so a new worker can take over after a crash.
 *
 * @param location where it is written, as file:line
 * @param setUp makes what its passes need, once and untimed
 */
public record Subtest(String name, @Nullable String location, Function<Workbench, Pass> setUp) {
    public Subtest(String name, Function<Workbench, Pass> setUp) {
        this(name, null, setUp);
    }

    /** One timed and verified execution. */
    @FunctionalInterface
    public interface Pass {
        TestOutcome run();
    }
}

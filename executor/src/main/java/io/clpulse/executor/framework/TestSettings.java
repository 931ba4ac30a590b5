package io.clpulse.executor.framework;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of every test.
 *
 * @param strict fail what only a lenient comparison would pass
 * @param passes overrides each test's own number of passes
 * @param testsPerContext a worker makes a fresh context after this many tests
 */
public record TestSettings(
        long seed, boolean strict, @Nullable Integer passes, Set<Instrument> instruments, long testsPerContext)
        implements Serializable {
    public TestSettings {
        instruments = Set.copyOf(instruments);
    }
}

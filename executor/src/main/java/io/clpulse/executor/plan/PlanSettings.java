package io.clpulse.executor.plan;

import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.Shard;
import io.clpulse.ingest.expectations.Expectations;
import java.io.OutputStream;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to run a plan.
 *
 * @param controls their jobs, repeats, retries, shuffling and stopping hold for every entry, the rest for JOCL workers
 * @param timeout for each test of a command; null is none
 * @param expectations says which tests to leave out
 * @param filter is sought in whole names; one that is found in an entry's name takes all its tests
 * @param echo gets the commands' output, a passage at a time
 */
public record PlanSettings(
        Controls controls,
        @Nullable Duration timeout,
        boolean traced,
        Expectations expectations,
        @Nullable Pattern filter,
        @Nullable Shard shard,
        OutputStream echo) {}

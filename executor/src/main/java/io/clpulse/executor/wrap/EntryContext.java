package io.clpulse.executor.wrap;

import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.RunSink;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the command entries of one run share.
 *
 * @param device the one that programs are told to use; null leaves it to them
 * @param timeout for each test; null is none
 * @param durations of earlier runs' tests, by their whole names
 */
public record EntryContext(
        RunSink run,
        ProcessSlots slots,
        @Nullable ChosenDevice device,
        int jobs,
        @Nullable Duration timeout,
        Expectations expectations,
        Map<String, Duration> durations) {}

package io.clpulse.executor.schedule;

import org.jspecify.annotations.Nullable;

/**
 * How often works run, and how many at once.
 *
 * @param jobs the works at a time on each device
 * @param retries the most further executions after each failure
 * @param shuffleSeed draws the order of each repeat; null to keep the order
 */
public record Pace(
        int jobs, int repeat, int retries, @Nullable Long shuffleSeed, boolean stopOnError) {}

package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/**
 * One series in one run. For launches, the median is that of start to end.
 *
 * @param samples the values behind the statistics, which leave out warm-ups
 */
public record SeriesTiming(
        SeriesName series,
        String unit,
        long count,
        long samples,
        @Nullable Double median,
        @Nullable Double p95,
        @Nullable Double queueToSubmitNs,
        @Nullable Double submitToStartNs) {}

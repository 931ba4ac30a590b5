package io.clpulse.query.questions;

import io.clpulse.storage.Row;
import org.jspecify.annotations.Nullable;

/**
 * One series in one run. For launches, the median is that of start to end.
 *
 * @param samples the values behind the statistics, which leave out warm-ups
 */
public record SeriesTiming(
        Series series,
        String unit,
        long count,
        long samples,
        @Nullable Double median,
        @Nullable Double p95,
        @Nullable Double queueToSubmitNs,
        @Nullable Double submitToStartNs) {

    static SeriesTiming of(Row row) {
        return new SeriesTiming(
                Series.of(row),
                row.text("unit"),
                row.number("count"),
                row.number("samples"),
                row.realOrNull("median"),
                row.realOrNull("p95"),
                row.realOrNull("median_queue_ns"),
                row.realOrNull("median_submit_ns"));
    }
}

package io.clpulse.cli.summary;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;

/** The summary's lines about kernels and measurements. */
final class TimingLines {
    private static final int MOST_KERNELS = 5;
    private static final int MOST_MEASUREMENTS = 12;

    private TimingLines() {}

    static List<String> slowest(RunAggregate run) {
        return run.timings()
                .filter(series -> series.getSource() == TimingSource.LAUNCH
                        && series.getGlobalSize() != null
                        && series.getMedian() != null)
                .sorted(Comparator.comparingDouble(TimingLines::median).reversed())
                .limit(MOST_KERNELS)
                .map(series -> "%8s  %s [%s] x%d%s"
                        .formatted(
                                TerminalText.duration(median(series)),
                                series.getName(),
                                series.getGlobalSize(),
                                series.getCount(),
                                place(series)))
                .toList();
    }

    /** Nothing when there are too many to be a run's headline figures. */
    static List<String> measurements(RunAggregate run) {
        List<String> lines = run.timings()
                .filter(series -> series.getSource() == TimingSource.MEASUREMENT && series.getMedian() != null)
                .limit(MOST_MEASUREMENTS + 1)
                .map(series -> "%14s  %s%s".formatted(amount(series), series.getName(), place(series)))
                .toList();
        return lines.size() > MOST_MEASUREMENTS ? List.of() : lines;
    }

    private static String amount(TimingSummary series) {
        return series.getUnit().equals(Payloads.NANOSECONDS)
                ? TerminalText.duration(median(series))
                : BigDecimal.valueOf(median(series)).round(new MathContext(3)).toPlainString() + " " + series.getUnit();
    }

    private static String place(TimingSummary series) {
        return series.getTest() == null || series.getTest().equals(series.getName()) ? "" : " in " + series.getTest();
    }

    private static double median(TimingSummary series) {
        return requireNonNullElse(series.getMedian(), 0.0);
    }
}

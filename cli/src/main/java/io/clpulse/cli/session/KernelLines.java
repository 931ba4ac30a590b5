package io.clpulse.cli.session;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.avro.TimingSource;
import io.clpulse.schemas.avro.TimingSummary;
import java.util.Comparator;
import java.util.List;

/** The summary's lines about kernels. */
final class KernelLines {
    private static final int MOST_KERNELS = 5;

    private KernelLines() {}

    static List<String> slowest(RunAggregate run) {
        return run.timings()
                .filter(series -> series.getSource() == TimingSource.LAUNCH
                        && series.getGlobalSize() != null
                        && series.getMedian() != null)
                .sorted(Comparator.comparingDouble(KernelLines::medianNs).reversed())
                .limit(MOST_KERNELS)
                .map(series -> "%8s  %s [%s] x%d%s"
                        .formatted(
                                TerminalText.duration(medianNs(series)),
                                series.getName(),
                                series.getGlobalSize(),
                                series.getCount(),
                                series.getTest() == null ? "" : " in " + series.getTest()))
                .toList();
    }

    private static double medianNs(TimingSummary series) {
        return requireNonNullElse(series.getMedian(), 0.0);
    }
}

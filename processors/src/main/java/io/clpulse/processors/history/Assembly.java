package io.clpulse.processors.history;

import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TimingSummaries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The parts of one version of a run's summary, as they come. A sender that restarts repeats them from the first. */
final class Assembly {
    private final long firstOffset;
    private final List<JudgedTest> tests = new ArrayList<>();
    private final List<Timing> timings = new ArrayList<>();
    private int parts;
    private long heardAtNs;

    Assembly(long firstOffset) {
        this.firstOffset = firstOffset;
    }

    long firstOffset() {
        return firstOffset;
    }

    long heardAtNs() {
        return heardAtNs;
    }

    void add(Summary part, long nowNs) {
        heardAtNs = nowNs;
        if (part.getPart() != parts) {
            return;
        }
        parts++;
        if (part.getPayload() instanceof TestSummaries some) {
            some.getTests().forEach(test -> tests.add(JudgedTest.of(test)));
        } else if (part.getPayload() instanceof TimingSummaries some) {
            some.getTimings().forEach(timing -> Timing.of(timing).ifPresent(timings::add));
        }
    }

    /** Empty when a part is missing. */
    Optional<FinishedRun> close(Summary last, RunSummary run) {
        return last.getPart() == parts && last.getParts() == parts + 1
                ? Optional.of(FinishedRun.ofResults(last.getRunId(), run, tests, timings))
                : Optional.empty();
    }
}

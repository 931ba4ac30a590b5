package io.clpulse.processors.run;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.TimingSummary;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a run's summaries say, from its events in order. It keeps no event. */
public final class RunAggregate {
    private final RunTally tally = new RunTally();
    private final Map<TestKey, TestAggregate> tests = new LinkedHashMap<>();
    private final TimingAggregates timings = new TimingAggregates();
    private final Set<@Nullable String> programsWithAPass = new HashSet<>();
    private final KernelUses uses = new KernelUses();
    private final FailureClues evidence = new FailureClues();
    private final boolean detailed;
    private final @Nullable RunWeight weight;
    private long flakyTests;

    private RunAggregate(boolean detailed, @Nullable RunWeight weight) {
        this.weight = weight;
        this.detailed = detailed;
    }

    public static RunAggregate detailed() {
        return new RunAggregate(true, null);
    }

    /** As {@link #detailed}, but it leaves out the verdicts past a {@link RunWeight}, and the run then cannot pass. */
    static RunAggregate within(long limitBytes) {
        return new RunAggregate(true, new RunWeight(limitBytes));
    }

    /** Keeps the counts and the outcome, and nothing for each test or kernel. */
    public static RunAggregate countsOnly() {
        return new RunAggregate(false, null);
    }

    public void add(Event event) {
        if (event.getPayload() instanceof Verdict verdict && !hasRoomFor(verdict)) {
            tally.passOver(event);
            return;
        }
        tally.add(event);
        if (!detailed) {
            return;
        }
        boolean overflowed = timings.overflowed();
        if (event.getPayload() instanceof Launch launch) {
            timings.add(launch);
            uses.add(launch);
        } else if (event.getPayload() instanceof Measurement measurement) {
            timings.add(measurement);
        } else if (event.getPayload() instanceof Verdict verdict) {
            add(verdict);
        } else if (event.getPayload() instanceof ProgramBuild build) {
            uses.add(build);
        } else if (event.getPayload() instanceof ApiError error) {
            uses.add(error);
        }
        evidence.add(event.getPayload());
        if (timings.overflowed() && !overflowed) {
            tally.add(Payloads.notice(
                    Severity.WARNING,
                    "Only the first %d timing series are summarised; the archive has every launch."
                            .formatted(TimingAggregates.MOST_SERIES)));
        }
    }

    /** Its summary counts executions, and this each test once. */
    public long distinctTests() {
        return tally.distinctTests();
    }

    public boolean hasEnded() {
        return tally.hasEnded();
    }

    /** Whether the run would fail if it ended now. */
    public boolean hasFailed() {
        return tally.hasFailed();
    }

    /** The seq of the latest event, or -1. */
    public long lastSeq() {
        return tally.lastSeq();
    }

    public RunSummary summary() {
        return withOutside(tally.summary(flakyTests));
    }

    /** Its summary if it completed now. */
    RunSummary summaryIfCompleted() {
        return withOutside(tally.summary(flakyTests, Ending.COMPLETED));
    }

    public Stream<TestSummary> tests() {
        boolean traced = isTracedWhole(tally.summary(flakyTests));
        return tests.entrySet().stream().map(entry -> {
            TestKey key = entry.getKey();
            TestSummary summary = entry.getValue()
                    .summary(key.test(), key.subtest(), tally.failsRun(key.test(), key.subtest()), programsWithAPass);
            if (key.subtest() == null) {
                summary.setTraced(traced ? uses.of(key.test()) : null);
                evidence.findingOf(key.test()).ifPresent(finding -> {
                    summary.setFinding(Names.of(finding.getKind()));
                    summary.setFindingKernel(Excerpts.ofNullable(finding.getKernel()));
                });
            }
            return summary;
        });
    }

    public Stream<TimingSummary> timings() {
        return timings.summaries();
    }

    public FailureClues evidence() {
        return evidence;
    }

    void add(Notice notice) {
        tally.add(notice);
    }

    void markLost() {
        tally.end(Ending.LOST);
    }

    private boolean hasRoomFor(Verdict verdict) {
        if (weight == null) {
            return true;
        }
        if (weight.add(verdict) > 0 && weight.isOverLimit()) {
            tally.add(Payloads.notice(
                    Severity.INCOMPLETE, "Later verdicts are archived, but not judged: " + weight.excess()));
        }
        return !weight.isOverLimit();
    }

    private RunSummary withOutside(RunSummary summary) {
        summary.setOutside(summary.getEnding() != null && isTracedWhole(summary) ? uses.of(null) : null);
        return summary;
    }

    private boolean isTracedWhole(RunSummary summary) {
        return detailed
                && uses.tellsTestsApart()
                && TraceCoverage.whyNotWhole(summary).isEmpty();
    }

    private void add(Verdict verdict) {
        TestAggregate test =
                tests.computeIfAbsent(new TestKey(verdict.getTest(), verdict.getSubtest()), key -> new TestAggregate());
        if (verdict.getSubtest() == null && test.isRerun(verdict)) {
            timings.markRerun(verdict.getTest(), verdict.getIteration());
        }
        boolean wasFlaky = test.isFlaky();
        test.add(verdict);
        if (Statuses.isPass(verdict.getStatus())) {
            programsWithAPass.add(verdict.getProgram());
        }
        if (verdict.getSubtest() == null && test.isFlaky() && !wasFlaky) {
            flakyTests++;
        }
    }

    private record TestKey(String test, @Nullable String subtest) {}
}

package io.clpulse.benchmarks.detection;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificRecord;

/** One lane through the real summaries and the real judgement, without the broker between them. A test is one launch. */
final class JudgedLane {
    private final Codec<Summary> summaries = Codec.summaries();
    private final LaneHistory history = LaneHistory.empty(List::of);
    private final List<String> tests;
    private int runs;
    private int changes;
    private int rerunTests;

    JudgedLane(List<String> tests) {
        this.tests = tests;
    }

    /** Judges a run of the main branch, and returns the alerts that it changed. */
    List<Alert> judge(long position, double[] timesNs) {
        RunInfo info = new RunInfo();
        info.setPosition(position);
        return history.judge(new Run(info, timesNs).finished()).stream()
                .filter(Alert.class::isInstance)
                .map(Alert.class::cast)
                .toList();
    }

    /** Judges a change as a gated executor has it judged: the tests that it should rerun take the further rows. */
    RunJudged gate(List<double[]> rows) {
        Run run = new Run(nextChange(), rows.get(0));
        Map<String, Integer> wanted = history.reruns(run.finished()).timings();
        rerunTests += wanted.size();
        wanted.forEach((test, executions) -> {
            for (int rerun = 1; rerun <= executions; rerun++) {
                run.execute(test, 1 + rerun, rows.get(rerun)[tests.indexOf(test)]);
            }
        });
        return judgement(run);
    }

    /** Uploads each row as a run of one change, and returns each run's judgement. */
    List<RunJudged> upload(List<double[]> rows) {
        RunInfo change = nextChange();
        return rows.stream().map(row -> judgement(new Run(change, row))).toList();
    }

    /** The tests that {@link #gate} has rerun so far. */
    int rerunTests() {
        return rerunTests;
    }

    private RunInfo nextChange() {
        RunInfo info = new RunInfo();
        info.setBranch("change-" + ++changes);
        info.setRevision("revision-" + changes);
        return info;
    }

    private RunJudged judgement(Run run) {
        List<SpecificRecord> records = history.judge(run.finished());
        return (RunJudged) records.get(records.size() - 1);
    }

    private Summary delivered(Summary part) {
        try {
            return summaries.decode(summaries.encode(part));
        } catch (UndecodableException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class Run {
        private final RunAggregate aggregate = RunAggregate.detailed();
        private final int number = ++runs;

        Run(RunInfo info, double[] timesNs) {
            add(new RunStarted(info));
            for (int test = 0; test < tests.size(); test++) {
                execute(tests.get(test), 1, timesNs[test]);
            }
        }

        void execute(String test, int iteration, double timeNs) {
            Launch launch = Payloads.launch(test, null, iteration, Payloads.KERNEL_COMMAND);
            launch.setReportedNs(Math.round(timeNs));
            add(launch);
            Verdict verdict = Payloads.verdict(test, null, iteration, Status.PASS);
            verdict.setRetry(iteration > 1);
            add(verdict);
        }

        FinishedRun finished() {
            return FinishedRun.of(SummaryParts.snapshot("run-" + number, aggregate).stream()
                    .map(JudgedLane.this::delivered)
                    .toList());
        }

        private void add(Object payload) {
            aggregate.add(new Event("run-" + number, aggregate.lastSeq() + 1, Instant.ofEpochSecond(number), payload));
        }
    }
}

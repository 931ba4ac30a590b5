package io.clpulse.executor.wrap;

import io.clpulse.ingest.command.TestCommand;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Makes one run of many processes, each of which counts from the start. */
final class ProcessMerger {
    private static final int MAX_DISTINCT_NOTICES = 10_000;

    private final RunSink sink;
    private final int repeat;
    private final Map<String, Integer> executions;
    private final Set<Notice> notices = new HashSet<>();
    private Totals totals = new Totals(0L, 0L, 0L, 0L);
    private RunInfo shown = new RunInfo();
    private boolean planned;

    ProcessMerger(RunSink sink, int repeat) {
        this(sink, repeat, new HashMap<>());
    }

    /** For one of several that number the executions of one program together. */
    ProcessMerger(RunSink sink, Map<String, Integer> executions) {
        this(sink, 1, executions);
    }

    private ProcessMerger(RunSink sink, int repeat, Map<String, Integer> executions) {
        this.sink = sink;
        this.executions = executions;
        this.repeat = repeat;
    }

    /** Only the first process shows what the user asked for: later ones may run under a filter of ours. */
    void describe(RunInfo facts) {
        RunInfo copy = RunInfos.merge(facts, new RunInfo());
        Long tests = facts.getPlannedTests();
        copy.setPlannedTests(planned || tests == null ? null : tests * repeat);
        if (planned) {
            copy.setSelection(null);
            copy.setSeed(null);
        } else {
            shown = facts;
        }
        copy.setArguments(null);
        sink.describe(copy);
    }

    /** Adds what the user's command says to what the first process showed. */
    void identify(TestCommand command) {
        StringBuilder selection = new StringBuilder(Objects.toString(shown.getSelection(), ""));
        command.selection().stream()
                .filter(part -> !(selection + " ").contains(part + " "))
                .toList()
                .forEach(part -> selection.append(' ').append(part));
        RunInfo facts = new RunInfo();
        facts.setSelection(selection.isEmpty() ? null : selection.toString().strip());
        facts.setArguments((command.arguments() + " " + Objects.toString(shown.getArguments(), "")).strip());
        sink.describe(facts);
    }

    /** States the plan for a run whose first process runs under a filter of ours. */
    void plan(Suite suite) {
        RunInfo facts = new RunInfo();
        facts.setPlannedTests((long) suite.tests().size() * suite.times());

        describe(facts);
        planned = true;
    }

    /** The run's number for an execution that the current process counts as this one. */
    int iteration(@Nullable String test, int ownIteration) {
        return ownIteration + (test == null ? 0 : executions.getOrDefault(test, 0));
    }

    void emit(SpecificRecord payload) {
        if (payload instanceof Notice notice) {
            if (notices.contains(notice)) {
                return;
            }
            if (notices.size() < MAX_DISTINCT_NOTICES) {
                notices.add(notice);
            }
        }
        sink.emit(payload);
    }

    void notice(Severity severity, String message) {
        emit(Payloads.notice(severity, message));
    }

    /** Accounts for a test that no process is going to run. */
    void leaveOut(String test, Status status, @Nullable String reason) {
        Verdict verdict = Payloads.verdict(test, null, executions.merge(test, 1, Integer::sum), status);
        verdict.setMessage(reason);
        sink.emit(verdict);
        totals = new Totals();
    }

    /** The harness's totals hold for the run only if every process stated its own. */
    void endProcess(Map<String, Integer> ownExecutions, Totals stated) {
        planned = true;
        ownExecutions.forEach((test, count) -> executions.merge(test, count, Integer::sum));
        totals = new Totals(
                sum(totals.getTests(), stated.getTests()),
                sum(totals.getPassed(), stated.getPassed()),
                sum(totals.getFailed(), stated.getFailed()),
                sum(totals.getSkipped(), stated.getSkipped()));
    }

    void finish() {
        if (!totals.equals(new Totals())) {
            sink.emit(totals);
        }
    }

    private static @Nullable Long sum(@Nullable Long first, @Nullable Long second) {
        return first == null || second == null ? null : first + second;
    }
}

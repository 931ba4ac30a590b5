package io.clpulse.ingest.harness;

import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Line;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.OutcomeRule;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.specific.SpecificRecord;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Where the readers of one input put what they find. It numbers executions and sums totals across all of them. */
public final class Results {
    private static final int MOST_NOTICES_OF_A_SEVERITY = 100;

    private final RunSink sink;
    private final List<String> command;
    private final Facts facts = new Facts();
    private final Map<String, Integer> executions = new HashMap<>();
    private final Map<Severity, Set<Notice>> notices = new EnumMap<>(Severity.class);
    private final Map<String, String> firstArguments = new HashMap<>();
    private final Set<String> contested = new TreeSet<>();
    private final OutcomeRule outcome = new OutcomeRule();
    private final List<Notice> hearsay = new ArrayList<>();
    private Origin origin = new Origin(null, null);
    private @Nullable Supervisor supervisor;
    private Totals totals = new Totals();
    private Line line = new Line("", 0, 0, true);
    private long payloads;
    private long verdicts;
    private long problems;
    private boolean anyNotRun;

    /** The command is that of a live program, and empty for a file. */
    public Results(RunSink sink, List<String> command) {
        this.sink = sink;
        this.command = List.copyOf(command);
    }

    public List<String> command() {
        return command;
    }

    /** The live program's file name. */
    public Optional<String> program() {
        return command.stream().findFirst().map(FilenameUtils::getName);
    }

    public Facts facts() {
        return facts;
    }

    /** The line that what is emitted now comes from. */
    public Line line() {
        return line;
    }

    public void at(Line current) {
        line = current;
    }

    /** Whose output is being read. */
    public Origin origin() {
        return origin;
    }

    /** Reads a part of the log as the output of one of a runner's entries. */
    public void from(Origin entry, Runnable reading) {
        Origin outer = origin;
        origin = entry;
        reading.run();
        origin = outer;
    }

    /** The same, where the runner has a say in what is found. */
    public void from(Origin entry, Supervisor runner, Runnable reading) {
        Supervisor outer = supervisor;
        supervise(runner);
        from(entry, reading);
        supervise(outer);
    }

    private void supervise(@Nullable Supervisor runner) {
        supervisor = runner;
        facts.supervise(runner);
    }

    /** Takes the command line that the input shows. That of a live program is known better to whoever started it. */
    public void ranAs(TestCommand shown) {
        facts.selection(String.join(" ", shown.selection()));
        if (command.isEmpty()) {
            facts.arguments(shown.arguments());
        }
    }

    /** Takes a CL_DEVICE_NAME. */
    public void device(String reported) {
        if (reported.isBlank()) {
            return;
        }
        DeviceName name = DeviceName.split(Excerpt.clip(reported));
        facts.device(name);
        if (!name.device().equals(facts.device())) {
            notice(
                    Severity.WARNING,
                    "results from %s are filed under %s, the first device named"
                            .formatted(name.device(), facts.device()));
        }
    }

    /** The test's next execution, for input that shows no starts. */
    public Execution next(String test) {
        return next(test, 1);
    }

    /** The same, where earlier executions may have left no trace. */
    public Execution next(String test, int leastIteration) {
        String name = distinct(test);
        return new Execution(
                name, null, executions.merge(name, leastIteration, (last, least) -> Math.max(last + 1, least)));
    }

    /**
     * A test that comes again under other arguments is another test, and has them in its name. Which of the two keeps
     * the plain name depends on their order, so its arguments become the run's: a run in another order then differs.
     */
    private String distinct(String test) {
        String arguments = origin.arguments();
        String first = arguments == null ? null : firstArguments.putIfAbsent(test, arguments);
        if (arguments == null || first == null || first.equals(arguments)) {
            return test;
        }
        if (contested.add(first)) {
            facts.replaceArguments(String.join(" ", contested).strip());
        }
        return "%s [%s]".formatted(test, arguments.isEmpty() ? "no arguments" : arguments);
    }

    public boolean hasRun(String test) {
        return executions.containsKey(test);
    }

    public Execution start(String test) {
        Execution execution = next(test);
        emit(execution.started());
        return execution;
    }

    public void emit(SpecificRecord payload) {
        origin.show(payload);
        payloads++;
        if (payload instanceof Verdict verdict) {
            verdict.setProgram(verdict.getProgram() != null ? verdict.getProgram() : origin.program());
            if (supervisor != null) {
                supervisor.review(verdict);
            }
            verdicts++;
            outcome.add(verdict);
            anyNotRun |= verdict.getStatus() == Status.NOT_RUN;
            problems += Statuses.isUnexpectedFailure(verdict.getStatus()) ? 1 : 0;
        }
        flush();
        sink.emit(payload);
    }

    /** Emits what an earlier line said. */
    public void emit(SpecificRecord payload, Line cause) {
        Line current = line;
        line = cause;
        emit(payload);
        line = current;
    }

    public void notice(Severity severity, String message) {
        notice(Payloads.notice(severity, message));
    }

    /** Repeats are dropped, and so is all past a hundred of one severity, which cannot change the outcome. */
    public void notice(Notice notice) {
        if (notice.getSeverity() == Severity.FAILURE) {
            problems++;
            outcome.add(notice);
        }
        if (supervisor != null && supervisor.withholds(notice)) {
            return;
        }
        Set<Notice> given = notices.computeIfAbsent(notice.getSeverity(), severity -> new HashSet<>());
        if (given.size() < MOST_NOTICES_OF_A_SEVERITY && given.add(notice)) {
            emit(notice);
            if (given.size() == MOST_NOTICES_OF_A_SEVERITY) {
                emit(Payloads.notice(
                        Severity.INFO, "further %s notices are left out".formatted(Names.of(notice.getSeverity()))));
            }
        }
    }

    /** A failure that only others' words show. In a live program's output, it waits for the real exit status. */
    public void hearsay(Notice failure) {
        if (!isLive()) {
            notice(failure);
            return;
        }
        problems++;
        outcome.add(failure);
        if (hearsay.size() < MOST_NOTICES_OF_A_SEVERITY) {
            hearsay.add(failure);
        }
    }

    public List<Notice> heldHearsay() {
        return List.copyOf(hearsay);
    }

    public boolean isLive() {
        return !command.isEmpty();
    }

    /** Whether a harness would end with a bad status for what it has shown. A failure whose retry passed is no cause. */
    public boolean explainsBadStatus() {
        return anyNotRun || outcome.outcome(Ending.COMPLETED) == Outcome.FAILED;
    }

    public long payloads() {
        return payloads;
    }

    public long verdicts() {
        return verdicts;
    }

    /** Counts failures so far, for a wrapper to tell whether a program's output explains its exit status. */
    public long failures() {
        return problems;
    }

    /** Adds one of the harness's summaries to the run's totals, and gives notice if our count of it differs. */
    public void reconcile(Totals stated, Tally found) {
        addTotals(stated);
        found.differenceFrom(stated).ifPresent(this::notice);
    }

    public void addTotals(Totals stated) {
        totals = new Totals(
                sum(totals.getTests(), stated.getTests()),
                sum(totals.getPassed(), stated.getPassed()),
                sum(totals.getFailed(), stated.getFailed()),
                sum(totals.getSkipped(), stated.getSkipped()));
        emit(totals);
    }

    /** Passes on the facts learnt since the last payload. */
    public void flush() {
        facts.flushTo(sink);
    }

    private static @Nullable Long sum(@Nullable Long first, @Nullable Long second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return first + second;
    }
}

package io.clpulse.cli.session;

import io.clpulse.cli.delivery.Delivery;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Signals;
import io.clpulse.cli.progress.EntryProgress;
import io.clpulse.cli.progress.Progress;
import io.clpulse.cli.session.Gate.JudgedRun;
import io.clpulse.cli.summary.Purpose;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.rerun.RerunAdvisor;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one command, from their start to the command's exit status. Ctrl-C keeps what has finished. */
public final class RunSession implements AutoCloseable {
    /** How long a cancelled command has to end its runs itself. It may be stuck, reading a silent pipe. */
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Delivery delivery;
    private final Expectations expectations;
    private final boolean sendsEvidence;
    private final Conclusion conclusion;
    private final Progress progress;
    private final List<SessionRun> runs = new CopyOnWriteArrayList<>();
    private final List<SessionRun> restated = new ArrayList<>();
    private final Map<String, JudgedRun> recalled = new ConcurrentSkipListMap<>();
    private final List<String> unreadable = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
    private final CompletableFuture<Boolean> concluding = new CompletableFuture<>();
    private @Nullable Publisher scratch;
    private @Nullable Integer status;
    private boolean closed;

    RunSession(Delivery delivery, Expectations expectations, boolean sendsEvidence, Conclusion conclusion) {
        this.sendsEvidence = sendsEvidence;
        this.delivery = delivery;
        this.expectations = expectations;
        this.conclusion = conclusion;
        this.progress = new Progress(conclusion.purpose() == Purpose.TESTS);
        Signals.onStopRequest(this::cancel);
    }

    /** Opens a run. The labels outrank all that is learnt later; the defaults give way to it. */
    public SessionRun start(RunInfo labels, RunInfo defaults) {
        RunAggregate aggregate =
                conclusion.purpose() == Purpose.TESTS ? RunAggregate.detailed() : RunAggregate.countsOnly();
        Consumer<Event> reports = conclusion.reports().follow(aggregate, null);
        OpenRun open = delivery.publisher().open(labels, withVariables(defaults), event -> {
            aggregate.add(event);
            progress.add(event);
            reports.accept(event);
        });
        SessionRun run = new SessionRun(open, expectations, sendsEvidence, aggregate);
        runs.add(run);
        return run;
    }

    /** Whether {@code --junit} or {@code --summary} is given. */
    public boolean writesReports() {
        return conclusion.reports().areWanted();
    }

    /** Opens a run that is not stored. It tells the reports what the stored run with this id holds. */
    public synchronized SessionRun restate(String storedId, RunInfo labels, RunInfo defaults) {
        if (scratch == null) {
            scratch = Publisher.recording(conclusion.reports().scratchFile(), Clock.systemUTC());
        }
        RunAggregate aggregate = RunAggregate.countsOnly();
        Consumer<Event> reports = conclusion.reports().follow(aggregate, storedId);
        SessionRun run = new SessionRun(
                scratch.open(labels, defaults, reports.andThen(aggregate::add)),
                expectations,
                sendsEvidence,
                aggregate);
        restated.add(run);
        return run;
    }

    /**
     * The id of the stored run that stands for an input, whose judgement then counts for the gate. Under a gate it must
     * have one that still holds: not one of 0.1.0, which excused more, nor one from before its base was stored.
     */
    public Optional<String> recall(String fingerprint, RunInfo labels) {
        Optional<IngestedRun> earlier = delivery.ingested(fingerprint);
        if (earlier.isEmpty() || !conclusion.gate().isSet()) {
            return earlier.map(IngestedRun::runId);
        }
        IngestedRun run = earlier.get();
        Optional<Receipt> receipt = delivery.recall(run.runId())
                .filter(found -> !found.predatesMarks()
                        && (found.fallback() != null || !conclusion.gate().onFallbacks())
                        && (labels.getBase() == null || found.base() != null));
        receipt.ifPresent(found -> recalled.put(run.runId(), new JudgedRun(run.outcome(), found)));
        return receipt.map(found -> run.runId());
    }

    /** Keeps a gate from passing on the other inputs alone. */
    public void noteUnreadable(String input) {
        unreadable.add(input);
    }

    /** Reruns serve only a gate on regressions. */
    public RerunAdvisor advisorOf(SessionRun run) {
        return conclusion.gate().onRegressions() ? new HistoryAdvisor(run, delivery) : RerunAdvisor.NONE;
    }

    public RunFailures failuresOf(SessionRun run) {
        return new RunFailures(run, delivery);
    }

    public Expectations expectations() {
        return expectations;
    }

    public boolean isCancelled() {
        return cancelled.isDone();
    }

    /** Runs the action on another thread at Ctrl-C or SIGTERM, or at once if that has come already. */
    @SuppressWarnings("FutureReturnValueIgnored") // Whatever the action does, the runs end after the grace time.
    public void onCancel(Runnable action) {
        cancelled.thenRun(action);
    }

    /** For tests that a broker starting beside them would slow. Call it before the first run starts. */
    public void keepMachineQuiet() {
        delivery.startLate();
    }

    /** Takes the time left from how much of the input has been read, from 0 to 1 or NaN if unknown, and not from tests. */
    public void measureProgressBy(DoubleSupplier fractionRead) {
        progress.measureBy(fractionRead);
    }

    /** Counts a suite's entries on one more device, and takes the time left from them. */
    public void followEntries(EntryProgress device) {
        progress.follow(device);
    }

    /** How long the lane's tests took last time, where an archive is at hand. */
    public Map<String, Duration> durations(Lane lane) {
        return delivery.durations(lane);
    }

    /** For a command whose program writes to the terminal itself. */
    public void hideProgress() {
        progress.close();
    }

    /** Ends the open runs as interrupted, prints the results, waits until they are safe and returns the exit status. */
    public synchronized int conclude() {
        concluding.complete(true);
        if (status == null) {
            boolean cutShort = isCancelled();
            progress.close();
            runs.forEach(run -> run.finish(Ending.INTERRUPTED));
            restated.forEach(run -> run.finish(Ending.INTERRUPTED));
            String selection = runs.stream()
                    .flatMap(run -> Stream.ofNullable(run.info().getSelection()))
                    .findFirst()
                    .orElse(null);
            if (!cutShort) {
                expectations.warnings(selection).forEach(Terminal::warn);
            }
            List<String> obstacles = new ArrayList<>();
            if (!unreadable.isEmpty()) {
                obstacles.add(TerminalText.count(unreadable.size(), "input") + " could not be read");
            }
            if (cutShort) {
                obstacles.add("the command was interrupted");
            }
            int reached = conclusion.reach(List.copyOf(runs), recalled, obstacles, delivery);
            status = cutShort && reached == ExitStatus.OK ? ExitStatus.NOT_PASSED : reached;
        }
        return status;
    }

    /** As {@link #conclude}, for a command that could not go on. A failed test outranks the problem. */
    public int concludeAfter(EnvironmentException problem) {
        int broken = ExitStatus.report(problem);
        conclude();
        return runs.stream().anyMatch(SessionRun::hasFailed) ? ExitStatus.NOT_PASSED : broken;
    }

    @Override
    public synchronized void close() {
        concluding.complete(true);
        if (!closed) {
            closed = true;
            progress.close();
            if (scratch != null) {
                scratch.close();
            }
            delivery.close();
        }
    }

    /** Tests inherit this process's variables, unless the command knows better. A log's environment is unknown. */
    private RunInfo withVariables(RunInfo defaults) {
        Map<String, String> known = defaults.getProperties();
        if (conclusion.purpose() != Purpose.TESTS || (known != null && known.containsKey(RunInfos.VARIABLE_COUNT))) {
            return defaults;
        }
        RunInfo variables = new RunInfo();
        variables.setProperties(DriverVariables.properties(System.getenv()));
        return RunInfos.merge(defaults, variables);
    }

    private void cancel() {
        Terminal.note("Stopping, and storing what has finished. A second Ctrl-C leaves that to the next command.");
        new Thread(() -> cancelled.complete(null), "clpulse-cancel").start();
        if (!concluding
                .completeOnTimeout(false, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join()) {
            int forced = conclude();
            close();
            System.exit(forced);
        }
    }
}

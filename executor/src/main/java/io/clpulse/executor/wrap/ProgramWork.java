package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.schedule.Round;
import io.clpulse.executor.schedule.RoundResult;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.read.Format;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program that is a run by itself, so that its tests keep their names and its command describes the run. */
final class ProgramWork implements Work {
    private final Program program;
    private final ExecSettings settings;
    private final Supplier<@Nullable Duration> timeout;
    private final ProcessSlots slots;
    private final ProcessMerger merger;
    private final ProgramDriver driver;
    private final Set<String> passed = new HashSet<>();
    private final Set<String> failed = new LinkedHashSet<>();
    private boolean identified;

    ProgramWork(
            Program program,
            ExecSettings settings,
            Supplier<@Nullable Duration> timeout,
            ProcessSlots slots,
            ProcessMerger merger) {
        this.timeout = timeout;
        this.program = program;
        this.settings = settings;
        this.slots = slots;
        this.merger = merger;
        this.driver = new ProgramDriver(program, slots, merger, settings.expectations()::skips, this::start);
    }

    @Override
    public String name() {
        return program.name();
    }

    @Override
    public Ordering ordering() {
        return Ordering.FREE;
    }

    @Override
    public boolean owns(String test) {
        return true;
    }

    @Override
    public Round begin() {
        return Round.of(job -> ProcessSlots.guard(name(), () -> {
            runRound(job);
            return takeResult();
        }));
    }

    @Override
    public void leaveOut(String reason) {
        merger.leaveOut(name(), Status.NOT_RUN, reason);
    }

    @Override
    public boolean selects(Job job, Collection<String> tests) {
        return ProcessSlots.guard(name(), () -> driver.selects(job, tests));
    }

    @Override
    public RoundResult again(Job job, Collection<String> tests, Set<String> retried) {
        return ProcessSlots.guard(name(), () -> {
            driver.again(job, tests, retried);
            return takeResult();
        });
    }

    @Override
    public boolean isComplete() {
        return driver.isComplete();
    }

    /** The program's own name stands for what goes wrong outside its tests. */
    Rehearsal rehearsal(String test) {
        return new ProgramRehearsal(
                CommandEntry.of(name(), program.command(), Path.of("").toAbsolutePath()),
                program,
                driver.format(),
                test.equals(name()) ? EntryLedger.ITSELF : test,
                other -> !settings.expectations().skips(other),
                slots::isCancelled);
    }

    private void runRound(Job job) throws IOException, InterruptedException {
        if (!identified && settings.expectations().hasSkips()) {
            driver.list(job, Harness.of(program));
        }
        Suite narrowed = driver.suite()
                .filter(suite -> suite.tests().stream().anyMatch(settings.expectations()::skips))
                .orElse(null);
        if (narrowed == null) {
            Attempt.Result first = driver.runWhole(job, Set.of());
            if (!identified) {
                identify(harnessOfFirst(job, first), first.executions().keySet());
            }
            return;
        }
        if (!identified) {
            merger.plan(narrowed);
            identify(Harness.of(program), Set.of());
        }
        OwedExecutions backlog = new OwedExecutions(driver.leaveOutSkipped(narrowed.tests()), narrowed.times());
        driver.work(job, narrowed, backlog, Set.of(), false);
    }

    private Attempt.Result start(Job job, Invocation invocation, Set<String> retried)
            throws IOException, InterruptedException {
        ExecContext context = new ExecContext(program, timeout, false, slots.of(job), merger, slots.transcript());
        Attempt.Result result = Attempt.run(invocation, retried, context).result();
        passed.addAll(result.passed());
        failed.addAll(result.failed());
        return result;
    }

    private RoundResult takeResult() {
        RoundResult result = new RoundResult(
                Set.copyOf(passed), new LinkedHashSet<>(failed), failed.isEmpty(), !slots.isCancelled());
        passed.clear();
        failed.clear();
        return result;
    }

    /** A program that dies before it prints anything is known by its file, so that its run is filed with its others. */
    private Optional<Harness> harnessOfFirst(Job job, Attempt.Result result) throws IOException, InterruptedException {
        Format format = driver.format().orElse(null);
        if (format == null) {
            return Harness.of(program);
        }
        Optional<Harness> harness = Harness.of(format, program);
        if (format == Format.CTS
                && result.executions().isEmpty()
                && !program.arguments().isEmpty()
                && !slots.isCancelled()) {
            driver.list(job, harness);
        }
        return harness;
    }

    private void identify(Optional<Harness> harness, Set<String> ran) {
        identified = true;
        Set<String> tests = new HashSet<>(ran);
        driver.suite().ifPresent(suite -> tests.addAll(suite.tests()));
        OptionStyle style = driver.format().map(ProgramWork::styleOf).orElse(OptionStyle.COMMON);
        merger.identify(harness.map(known -> known.command(tests::contains))
                .orElseGet(() -> program.parse(style, tests::contains)));
    }

    private static OptionStyle styleOf(Format shown) {
        return switch (shown) {
            case ACL -> OptionStyle.ACL;
            case CTEST -> OptionStyle.CTEST;
            case PIGLIT -> OptionStyle.PIGLIT_TEST;
            default -> OptionStyle.COMMON;
        };
    }
}

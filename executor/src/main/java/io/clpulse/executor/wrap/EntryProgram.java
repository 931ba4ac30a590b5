package io.clpulse.executor.wrap;

import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An entry's program, once it has been found: starts its processes into the entry's ledger. */
final class EntryProgram {
    private final CommandEntry entry;
    private final EntryContext context;
    private final EntryLedger ledger;
    private final Program program;
    private final ProgramDriver driver;
    private final Map<String, Integer> executions = new ConcurrentHashMap<>();
    private long listingNs = -1;
    private boolean hasHarness;

    /** Throws an InputException if it cannot be started. */
    EntryProgram(CommandEntry entry, EntryContext context, EntryLedger ledger) {
        this(entry, find(entry, context.device()), context, ledger);
    }

    EntryProgram(CommandEntry entry, Program program, EntryContext context, EntryLedger ledger) {
        this.entry = entry;
        this.context = context;
        this.ledger = ledger;
        this.program = program;
        this.driver = new ProgramDriver(
                program,
                context.slots(),
                new ProcessMerger(ledger, executions),
                test -> context.expectations().skips(ledger.wholeName(test)),
                (job, invocation, retried) ->
                        start(job, invocation, retried, false).result());
    }

    static Program find(CommandEntry entry, @Nullable ChosenDevice device) {
        if (!Files.isDirectory(entry.folder())) {
            throw new InputException("its folder " + entry.folder() + " does not exist.");
        }
        return device == null ? Program.of(entry) : Program.of(entry).on(device);
    }

    Program program() {
        return program;
    }

    ProgramDriver driver() {
        return driver;
    }

    /** Its tests, if its file shows a harness that lists them. */
    Optional<Suite> list(Job job) throws IOException, InterruptedException {
        if (listingNs < 0) {
            Optional<Harness> harness = Harness.of(program);
            hasHarness = harness.isPresent() && harness.get().canSelect();
            if (hasHarness) {
                context.slots().of(job);
            }
            long startNs = System.nanoTime();
            driver.list(job, harness);
            listingNs = System.nanoTime() - startNs;
        }
        return driver.suite();
    }

    /** Batches write no report for the user, and each of pytest's would set up its session again. */
    boolean maySplit() {
        return Pytest.firstOwnArgument(program).isEmpty()
                && program.results().isEmpty()
                && !program.environment().containsKey("GTEST_OUTPUT")
                && program.command().stream().noneMatch(word -> word.matches("(?i)(?:--)?gtest_output.*"));
    }

    /** After {@link #list}: whether it should have given a listing. */
    boolean hasHarness() {
        return hasHarness;
    }

    long listingNs() {
        return listingNs;
    }

    /** A process on trial counts for nothing if it returns without running a test, as the fault may lie in how we asked. */
    Attempt.Ended start(Job job, Invocation invocation, Set<String> retried, boolean onTrial)
            throws IOException, InterruptedException {
        ProcessSlot slot = context.slots().of(job);
        SharedLog.Passage passage = context.slots().transcript().new Passage(entry.name());
        EntryAttempt attempt = new EntryAttempt(entry, program, ledger, passage);
        Duration own = entry.timeout();
        ExecContext surroundings = new ExecContext(
                program,
                () -> own == null ? context.timeout() : own.isZero() ? null : own,
                own != null || EntryAttempt.isOneTest(entry.reading()),
                slot,
                new ProcessMerger(attempt, executions),
                attempt);
        slot.traceInto(attempt);
        Attempt.Ended ended;
        try {
            ended = Attempt.run(invocation, retried, surroundings);
        } finally {
            slot.traceInto(null);
        }
        passage.flush();
        Attempt.Result result = ended.result();
        if (onTrial
                && !result.died()
                && (result.format().isEmpty() || result.executions().isEmpty())) {
            return ended;
        }
        attempt.conclude(ended)
                .filter(verdict -> invocation.equals(driver.whole()) || speaksForAll(verdict))
                .ifPresent(verdict -> give(verdict, result.format().isPresent()));
        return attempt.isExcused() ? ended.completed() : ended;
    }

    /** A process that was asked for some tests cannot pass the entry. */
    private static boolean speaksForAll(Verdict verdict) {
        return Statuses.isFailure(verdict.getStatus()) || verdict.getStatus() == Status.INCOMPLETE;
    }

    private void give(Verdict verdict, boolean besideTests) {
        // History excuses nothing in a program without a pass, and one failure outside tests cannot be told from the
        // next.
        verdict.setProgram(besideTests && !EntryAttempt.isOneTest(entry.reading()) ? "outside its tests" : null);
        verdict.setRerun(Statuses.isFailure(verdict.getStatus()) ? program.rerun() : null);
        ledger.emit(verdict);
    }
}

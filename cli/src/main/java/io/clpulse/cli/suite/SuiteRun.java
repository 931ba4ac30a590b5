package io.clpulse.cli.suite;

import io.clpulse.cli.progress.EntryProgress;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.executor.plan.PlanTarget;
import io.clpulse.executor.run.Entry;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.specific.SpecificRecord;

/** A suite's run on one device. It goes on from the earlier results, and keeps the journal, progress and durations. */
public final class SuiteRun implements PlanTarget, AutoCloseable {
    private final RunSession session;
    private final SessionRun run;
    private final DeviceJournal journal;
    private final KnownDurations durations;
    private final Function<Entry, String> rerun;
    private final int repeat;
    private final EntryProgress progress = new EntryProgress(System::nanoTime);
    private volatile boolean reachedItsEnd;

    /** The repeats are those that this command will run. */
    public SuiteRun(
            RunSession session,
            SessionRun run,
            DeviceJournal journal,
            KnownDurations durations,
            Function<Entry, String> rerun,
            int repeat) {
        this.session = session;
        this.run = run;
        this.journal = journal;
        this.durations = durations;
        this.rerun = rerun;
        this.repeat = repeat;
        session.followEntries(progress);
        journal.earlier().replay(run);
        journal.open(session::isCancelled);
    }

    /** Nothing is left to resume. */
    public boolean hasReachedItsEnd() {
        return reachedItsEnd;
    }

    @Override
    public void planned(List<String> entries) {
        entries.forEach(entry -> journal.add(EntryMark.PLANNED.of(entry)));
        progress.plan(entries, repeat, durations::of);
    }

    @Override
    public void started(String entry) {
        journal.add(EntryMark.STARTED.of(entry));
        progress.started(entry);
    }

    @Override
    public void finished(String entry) {
        journal.add(EntryMark.FINISHED.of(entry));
        progress.finished(entry);
    }

    @Override
    public void describe(RunInfo facts) {
        journal.describe(facts);
        run.describe(facts);
    }

    /** The journal comes first, since the run's expectations rewrite a verdict. */
    @Override
    public void emit(SpecificRecord payload) {
        journal.earlier().placeAfter(payload);
        journal.add(payload);
        if (payload instanceof Verdict verdict) {
            durations.add(verdict);
        }
        run.emit(payload);
    }

    @Override
    public boolean skips(String test) {
        return session.expectations().skips(test);
    }

    @Override
    public String rerun(Entry entry) {
        return rerun.apply(entry);
    }

    @Override
    public boolean hasFailed() {
        return run.hasFailed();
    }

    @Override
    public void finish(Ending ending) {
        run.finish(ending);
        reachedItsEnd = ending == Ending.COMPLETED || ending == Ending.TRUNCATED;
    }

    @Override
    public void close() {
        journal.close();
        try {
            durations.save();
        } catch (IOException e) {
            Terminal.warn("The tests' durations were not kept: " + Problems.reason(e) + ".");
        }
    }
}

package io.clpulse.executor.wrap;

import io.clpulse.executor.schedule.RoundResult;
import io.clpulse.executor.trace.CrashScene;
import io.clpulse.executor.trace.TestWork;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Files what an entry's processes report under the entry's name, and keeps count of the round. The entry itself is the
 * test {@link #ITSELF}, with at most one verdict in a round. Several jobs use it at once.
 */
final class EntryLedger implements RunSink {
    static final String ITSELF = "";

    private final String entry;
    private final @Nullable String program;
    private final @Nullable String arguments;
    private final RunSink run;
    private final Set<String> passed = new HashSet<>();
    private final Set<String> failed = new LinkedHashSet<>();
    private boolean sound = true;
    private boolean ownRetry;
    private boolean ownGiven;
    private int ownIteration = 1;

    /** The program is what history takes for one whole, in which something must pass for a failure to be excused. */
    EntryLedger(String entry, @Nullable String program, @Nullable String arguments, RunSink run) {
        this.arguments = arguments;
        this.entry = entry;
        this.program = program;
        this.run = run;
    }

    String wholeName(String test) {
        return test.equals(ITSELF) ? entry : entry + '@' + test;
    }

    String ownName(String test) {
        return test.equals(entry) ? ITSELF : test.substring(entry.length() + 1);
    }

    synchronized void retryItself(boolean retry) {
        ownRetry = retry;
    }

    synchronized boolean hasOwnVerdict() {
        return ownGiven;
    }

    void give(Status status, @Nullable String message, @Nullable String rerun) {
        Verdict verdict = Payloads.verdict(ITSELF, null, 1, status);
        verdict.setMessage(message);
        verdict.setRerun(rerun);
        emit(verdict);
    }

    /** Ends the round. */
    synchronized RoundResult close(boolean finished) {
        RoundResult result = new RoundResult(Set.copyOf(passed), new LinkedHashSet<>(failed), sound, finished);
        passed.clear();
        failed.clear();
        ownIteration += ownGiven ? 1 : 0;
        sound = true;
        ownRetry = false;
        ownGiven = false;
        return result;
    }

    /** An entry speaks for the run only about the device. */
    @Override
    public void describe(RunInfo facts) {
        if (facts.getDevice() != null) {
            RunInfo device = new RunInfo();
            device.setDevice(facts.getDevice());
            device.setPlatform(facts.getPlatform());
            device.setDriverVersion(facts.getDriverVersion());
            run.describe(device);
        }
    }

    /** One program's totals are not the run's, so they are dropped. */
    @Override
    public synchronized void emit(SpecificRecord payload) {
        TestWork work = TestWork.of(payload);
        if (work != null) {
            work.setIteration(iteration(work.test(), work.iteration()));
            work.setTest(wholeNameIfAny(work.test()));
            run.emit(payload);
        } else if (payload instanceof TestStarted started) {
            String test = started.getTest();
            run.emit(new TestStarted(wholeName(test), started.getSubtest(), iteration(test, started.getIteration())));
        } else if (payload instanceof Verdict verdict) {
            record(verdict);
        } else if (payload instanceof Notice notice) {
            sound &= notice.getSeverity() != Severity.FAILURE;
            String message = entry + ": " + notice.getMessage();
            run.emit(new Notice(
                    notice.getSeverity(),
                    message,
                    wholeNameIfAny(notice.getTest()),
                    notice.getLocation(),
                    notice.getStack(),
                    notice.getApiCall()));
        }
    }

    private void record(Verdict verdict) {
        boolean ofTest = verdict.getSubtest() == null;
        if (verdict.getTest().equals(ITSELF)) {
            if (ownGiven) {
                remark(verdict);
                return;
            }
            ownGiven = ofTest;
            verdict.setRetry(ownRetry);
            verdict.setIteration(ownIteration);
        }
        String test = wholeName(verdict.getTest());
        verdict.setTest(test);
        verdict.setArguments(arguments);
        verdict.setProgram(
                program == null || verdict.getProgram() == null ? program : program + ", " + verdict.getProgram());
        sound &= !Statuses.isUnexpectedFailure(verdict.getStatus()) && !Statuses.isUnfinished(verdict.getStatus());
        run.emit(verdict);
        // Only now, because the run's expectations may have found the failure to be a known one.
        if (Statuses.isUnexpectedFailure(verdict.getStatus())) {
            failed.add(test);
        } else if (ofTest && Statuses.isGood(verdict.getStatus())) {
            passed.add(test);
        }
    }

    /** A later process of the round failed outside its tests too. */
    private void remark(Verdict verdict) {
        if (Statuses.isUnexpectedFailure(verdict.getStatus()) && sound) {
            emit(new CrashScene(verdict.getStack(), verdict.getApiCall())
                    .addTo(Payloads.notice(Severity.FAILURE, String.valueOf(verdict.getMessage()))));
        }
    }

    private int iteration(@Nullable String test, int reported) {
        return ITSELF.equals(test) ? ownIteration : reported;
    }

    private @Nullable String wholeNameIfAny(@Nullable String test) {
        return test == null ? null : wholeName(test);
    }
}

package io.clpulse.executor.wrap;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.ExitRule;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** One process of an entry: reads it as the entry's source says, and finds the verdict of the entry itself. */
final class EntryAttempt implements RunSink, Transcript {
    private static final int MOST_HELD = 10_000;

    private final CommandEntry.Reading reading;
    private final String programName;
    private final EntryLedger ledger;
    private final Transcript transcript;
    private final ExitRule.@Nullable Referee referee;
    private final boolean mayExcuse;
    /** From the first failure on, since the rule may turn out to expect it. */
    private final List<Verdict> held = new ArrayList<>();
    /** Those that weigh on the outcome. */
    private final List<Notice> notices = new ArrayList<>();

    private @Nullable Verdict ofProgram;
    private Status worstSubtest = Status.SKIP;
    private boolean anyTest;
    private boolean anyFailure;
    private boolean excused;

    EntryAttempt(CommandEntry entry, Program program, EntryLedger ledger, Transcript transcript) {
        this.reading = entry.reading();
        this.programName = program.name();
        this.ledger = ledger;
        this.transcript = transcript;
        this.referee = entry.rule() == null ? null : entry.rule().start();
        this.mayExcuse = entry.rule() != null && entry.rule().mayExcuse();
    }

    static boolean isOneTest(CommandEntry.Reading reading) {
        return reading == CommandEntry.Reading.NONE || reading == CommandEntry.Reading.PIGLIT;
    }

    @Override
    public void write(byte[] bytes, int length) throws IOException {
        if (referee != null) {
            referee.read(bytes, 0, length);
        }
        transcript.write(bytes, length);
    }

    @Override
    public void tick(long nowNs) {
        transcript.tick(nowNs);
    }

    @Override
    public void describe(RunInfo facts) {
        ledger.describe(facts);
    }

    @Override
    public void emit(SpecificRecord payload) {
        TestWork work = TestWork.of(payload);
        if (work != null) {
            work.setTest(owner(work.test()));
            if (reading == CommandEntry.Reading.NONE) {
                work.clearSubtest();
            }
            ledger.emit(payload);
        } else if (payload instanceof TestStarted started && isRead(started.getSubtest())) {
            ledger.emit(new TestStarted(testOf(started.getTest()), started.getSubtest(), started.getIteration()));
        } else if (payload instanceof Verdict verdict) {
            take(copy(verdict));
        } else if (payload instanceof Notice notice && reading != CommandEntry.Reading.NONE) {
            Notice own = new Notice(
                    notice.getSeverity(),
                    notice.getMessage(),
                    owner(notice.getTest()),
                    notice.getLocation(),
                    notice.getStack(),
                    notice.getApiCall());
            if (notice.getSeverity() == Severity.FAILURE || notice.getSeverity() == Severity.INCOMPLETE) {
                notices.add(own);
            } else {
                ledger.emit(own);
            }
        }
    }

    /** Whether the source's rule passed or skipped a process that ended with a bad status, so that nothing is owed. */
    boolean isExcused() {
        return excused;
    }

    /** Emits what was held. Returns the entry's own verdict, unless its tests say all. */
    Optional<Verdict> conclude(Attempt.Ended ended) {
        int status = ended.exit() instanceof Exit.Returned returned ? returned.status() : -1;
        ExitRule.Ruling ruling = referee != null && status >= 0 ? referee.returned(status) : null;
        excused = ruling != null && status != 0 && !Statuses.isFailure(ruling.status());
        if (excused && ruling != null) {
            held.forEach(verdict -> excuse(verdict, ruling.status()));
        }
        release();
        Verdict own = ended.asOneTest();
        own.setTest(EntryLedger.ITSELF);
        if (isOneTest(reading) || ended.result().format().isEmpty()) {
            return Optional.of(ofOneTest(own, ruling, status >= 0));
        }
        Optional<Notice> outside = settleNotices(ruling != null && !Statuses.isFailure(ruling.status()));
        if (outside.isPresent()) {
            own.setLocation(outside.get().getLocation());
            return Optional.of(with(
                    own,
                    status >= 0 ? Status.FAIL : ended.exit().interruptedTest(),
                    outside.get().getMessage()));
        }
        return besideTests(own, ruling, status);
    }

    private Optional<Verdict> besideTests(Verdict own, ExitRule.@Nullable Ruling ruling, int exitStatus) {
        if (ruling != null && Statuses.isFailure(ruling.status()) && !(anyFailure && exitStatus != 0)) {
            return Optional.of(with(own, ruling.status(), ruling.message()));
        }
        if (ofProgram != null || anyTest || exitStatus < 0) {
            return Optional.ofNullable(ofProgram);
        }
        return Optional.of(
                ruling == null
                        ? with(own, Status.NOT_RUN, "the program reported no test; check its options")
                        : with(own, ruling.status(), ruling.message()));
    }

    private Verdict ofOneTest(Verdict own, ExitRule.@Nullable Ruling ruling, boolean returned) {
        if (ruling != null) {
            with(own, ruling.status(), ruling.message());
        } else if (reading == CommandEntry.Reading.NONE && own.getStatus() == Status.NOT_RUN) {
            with(own, Status.PASS, null);
        }
        if (reading == CommandEntry.Reading.PIGLIT && returned && Statuses.isUnexpectedFailure(worstSubtest)) {
            own.setStatus(Statuses.worse(own.getStatus(), worstSubtest));
        }
        if (ofProgram != null && reading == CommandEntry.Reading.PIGLIT && Statuses.isFailure(own.getStatus())) {
            own.setMessage(returned && ofProgram.getMessage() != null ? ofProgram.getMessage() : own.getMessage());
        }
        return with(own, own.getStatus(), own.getMessage());
    }

    /** Returns the first failure outside tests. Where the rule finds none, its words are only warnings. */
    private Optional<Notice> settleNotices(boolean ruledGood) {
        Notice first = null;
        for (Notice notice : notices) {
            boolean failure = notice.getSeverity() == Severity.FAILURE;
            if (failure && !ruledGood && first == null) {
                first = notice;
            } else if (!excused) {
                ledger.emit(failure ? Payloads.notice(Severity.WARNING, notice.getMessage()) : notice);
            }
        }
        return Optional.ofNullable(first);
    }

    private void take(Verdict verdict) {
        verdict.setTest(testOf(verdict.getTest()));
        if (verdict.getSubtest() == null && verdict.getTest().equals(EntryLedger.ITSELF)) {
            ofProgram = verdict;
        } else if (isRead(verdict.getSubtest())) {
            anyTest = true;
            anyFailure |= Statuses.isUnexpectedFailure(verdict.getStatus());
            worstSubtest = Statuses.worse(worstSubtest, verdict.getStatus());
            held.add(verdict);
            if (!mayExcuse || !anyFailure || isOneTest(reading) || held.size() >= MOST_HELD) {
                release();
            }
        }
    }

    private void release() {
        held.forEach(ledger::emit);
        held.clear();
    }

    /** A skip excuses only the test that the program left to say so. A test that failed before it has failed. */
    private static void excuse(Verdict verdict, Status ruled) {
        if (ruled == Status.SKIP && verdict.getStatus() == Status.CRASH) {
            verdict.setStatus(Status.SKIP);
        } else if (ruled != Status.SKIP && Statuses.isUnexpectedFailure(verdict.getStatus())) {
            verdict.setStatus(Status.EXPECTED_FAIL);
        }
    }

    /** The reader goes on using its own. */
    private static Verdict copy(Verdict verdict) {
        Verdict copy = new Verdict();
        verdict.getSchema().getFields().forEach(field -> copy.put(field.pos(), verdict.get(field.pos())));
        return copy;
    }

    private static Verdict with(Verdict verdict, Status status, @Nullable String message) {
        verdict.setStatus(status);
        verdict.setMessage(message);
        verdict.setOutput(status == Status.PASS ? null : verdict.getOutput());
        return Statuses.isFailure(status) ? verdict : CrashScene.UNKNOWN.addTo(verdict);
    }

    private boolean isRead(@Nullable String subtest) {
        return !isOneTest(reading) || (reading == CommandEntry.Reading.PIGLIT && subtest != null);
    }

    private @Nullable String owner(@Nullable String test) {
        return test == null && !isOneTest(reading) ? null : testOf(test == null ? programName : test);
    }

    /** Until a harness shows, the program is a test with the name of its file. */
    private String testOf(String test) {
        return isOneTest(reading) || programName.equals(test) ? EntryLedger.ITSELF : test;
    }
}

package io.clpulse.ingest.ctest;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Origin;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Supervisor;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One process of an entry. Its output goes to a reader of its own. If no harness shows a test there, it gets one
 * verdict, under CTest's name for it.
 */
final class EntryProcess implements Supervisor {
    private static final int MOST_WITHHELD = 100;

    private final Results results;
    private final Function<Results, LineReader> readers;
    private final CtestEntry entry;
    private final Excerpt output = Excerpt.ofOutput();
    private final List<Notice> withheld = new ArrayList<>();
    private Origin origin;
    private @Nullable String name;
    private @Nullable EntryCommand command;
    private @Nullable LineReader reader;
    private boolean anyVerdict;
    private boolean anyFailure;
    private boolean whole;

    EntryProcess(Results results, Function<Results, LineReader> readers, CtestEntry entry, Origin origin) {
        this.results = results;
        this.readers = readers;
        this.entry = entry;
        this.origin = origin;
        entry.beginAttempt();
    }

    /** Null while the log has shown only its number. */
    @Nullable
    String name() {
        return name;
    }

    void name(String given) {
        name = given;
        if (command == null && reader == null) {
            origin = new Origin(given, null);
        }
    }

    void command(String line) {
        command = new EntryCommand(line);
        origin = command.origin();
    }

    /** Takes a line that -V printed after the entry's number. */
    void readVerbose(String line) {
        if (reader == null && line.startsWith(EntryCommand.VERBOSE_LABEL)) {
            command(line.substring(EntryCommand.VERBOSE_LABEL.length()));
        } else if (reader != null || command == null || !command.readDetail(line)) {
            read(line);
        }
    }

    /** Takes a line of the process's own. */
    void read(String line) {
        LineReader open = reader == null ? readers.apply(results) : reader;
        reader = open;
        output.add(line);
        results.from(origin, this, () -> open.read(line));
    }

    /** Returns the failure, not yet emitted, of a process whose output may still follow. */
    @Nullable
    FailedOutput end(EntryResult result) {
        Status status = result.status();
        boolean failed = EntryResult.countsAsFailed(status);
        finishReader(fate(status));
        if (anyVerdict && failed && !anyFailure) {
            withheld.add(Payloads.notice(
                    Severity.FAILURE,
                    "CTest reports %s for %s, though none of its tests failed"
                            .formatted(result.words(), result.name())));
        } else if (status == Status.PASS && anyFailure) {
            results.notice(
                    Severity.WARNING,
                    "CTest passes %s, whose output shows a failure; if WILL_FAIL asks for that, list it as expected"
                            .formatted(result.name()));
        }
        entry.endAttempt(status, whole || !anyVerdict || status == Status.SKIP, withheld);
        if (anyVerdict && !(status == Status.PASS && entry.owesRetry(result.name()))) {
            return null;
        }
        Verdict verdict = verdict(result);
        if (Statuses.isUnexpectedFailure(status) && command == null && reader == null) {
            return new FailedOutput(verdict, results, readers);
        }
        if (failed) {
            FailedOutput.explain(verdict, output);
        }
        results.emit(verdict);
        return null;
    }

    /** Ends a process whose result the log does not give. */
    void abandon() {
        finishReader(Status.INCOMPLETE);
        if (name != null || anyVerdict) {
            entry.endAttempt(Status.INCOMPLETE, name == null && whole, withheld);
        }
        if (name != null && !anyVerdict) {
            Verdict verdict = Unfinished.verdict(results.next(name), Status.INCOMPLETE, output);
            verdict.setProgram(name);
            results.emit(verdict);
        }
    }

    @Override
    public void review(Verdict verdict) {
        anyVerdict = true;
        anyFailure |= Statuses.isUnexpectedFailure(verdict.getStatus());
        entry.review(verdict);
    }

    @Override
    public boolean withholds(Notice notice) {
        anyFailure |= notice.getSeverity() == Severity.FAILURE;
        boolean weighs = notice.getSeverity() == Severity.FAILURE || notice.getSeverity() == Severity.INCOMPLETE;
        return weighs && name != null && withheld.size() < MOST_WITHHELD && withheld.add(notice);
    }

    @Override
    public boolean owns(String selection) {
        return command != null && command.owns(selection);
    }

    /** A process that fails before its harness has ended died, though LastTest.log never says so. */
    private Status fate(Status status) {
        if (status == Status.FAIL && reader != null && !reader.isBetweenPrograms()) {
            return Status.CRASH;
        }
        return status == Status.CRASH || status == Status.TIMEOUT ? status : Status.INCOMPLETE;
    }

    private void finishReader(Status fate) {
        LineReader open = reader;
        if (open != null) {
            results.from(origin, this, () -> whole = open.finish(fate));
        }
    }

    private Verdict verdict(EntryResult result) {
        Verdict verdict = results.next(result.name())
                .verdict(result.status(), result.status() == Status.PASS ? null : result.words());
        verdict.setProgram(result.name());
        verdict.setDurationNs(result.durationNs());
        verdict.setDurationResolutionNs(result.durationNs() == null ? null : 10 * Times.MILLISECOND_NS);
        entry.review(verdict);
        return verdict;
    }
}

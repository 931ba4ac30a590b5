package io.clpulse.cli.suite;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.trace.TestWork;
import io.clpulse.ingest.read.RecordedEvents;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.KernelFinding;
import io.clpulse.schemas.avro.LogChunk;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;

/** What one command did on one device, up to wherever its recording ends. */
final class JournalPart {
    private final Path file;
    private final Set<TestRound> running = new HashSet<>();
    private final Set<TestRound> ended = new HashSet<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final List<String> runningEntries = new ArrayList<>();
    private final List<String> finishedEntries = new ArrayList<>();
    private final List<String> plannedEntries = new ArrayList<>();
    private boolean died = true;

    JournalPart(Path file) {
        this.file = file;
        forEachPayload(this::note);
    }

    /** Tests' own verdicts, in order and without their texts. */
    List<Verdict> verdicts() {
        return verdicts;
    }

    /** Empty if it died while choosing them. */
    List<String> plannedEntries() {
        return runningEntries.isEmpty() && finishedEntries.isEmpty() ? List.of() : plannedEntries;
    }

    /** Each as often as a round of it ended. */
    List<String> finishedEntries() {
        return finishedEntries;
    }

    /** The command had no time to stop: it was killed, or its machine went down. */
    boolean died() {
        return died;
    }

    /** The tests that were running when it died, and the entries that had not come to their first test. */
    Stream<String> suspects() {
        if (!died) {
            return Stream.empty();
        }
        Stream<String> silent = runningEntries.stream()
                .filter(entry -> Stream.concat(running.stream(), ended.stream())
                        .noneMatch(round -> round.test().startsWith(entry + "@")));
        return Stream.concat(running.stream().map(TestRound::test), silent).distinct();
    }

    /** Gives all but what belongs to an execution that has no verdict. */
    void replay(RunSink sink) {
        forEachPayload(payload -> {
            boolean kept = TestRound.of(payload)
                    .map(ended::contains)
                    .orElseGet(() -> payload instanceof LogChunk
                            || payload instanceof EvidenceChunk
                            || payload instanceof KernelFinding
                            || TestWork.of(payload) != null
                            || (payload instanceof Notice
                                    && EntryMark.in(payload).isEmpty()));
            if (kept) {
                sink.emit((SpecificRecord) payload);
            } else if (payload instanceof RunUpdated updated) {
                updated.getInfo().setStartedAt(null);
                sink.describe(updated.getInfo());
            }
        });
    }

    private void note(Object payload) {
        Optional<EntryMark> mark = EntryMark.in(payload);
        if (mark.isPresent()) {
            String entry = requireNonNull(((Notice) payload).getTest());
            if (mark.get() == EntryMark.PLANNED) {
                plannedEntries.add(entry);
            } else if (mark.get() == EntryMark.STARTED) {
                runningEntries.add(entry);
            } else {
                runningEntries.remove(entry);
                finishedEntries.add(entry);
            }
        } else if (payload instanceof TestStarted started && started.getSubtest() == null) {
            running.add(new TestRound(started.getTest(), started.getIteration()));
        } else if (payload instanceof Verdict verdict && verdict.getSubtest() == null) {
            TestRound round = new TestRound(verdict.getTest(), verdict.getIteration());
            running.remove(round);
            ended.add(round);
            verdict.setOutput(null);
            verdict.setMessage(null);
            verdict.setRerun(null);
            verdict.setStack(null);
            verdicts.add(verdict);
        } else if (payload instanceof RunFinished) {
            died = false;
        }
    }

    private void forEachPayload(Consumer<Object> action) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            RecordedEvents events;
            try {
                events = new RecordedEvents(in);
            } catch (InputException e) {
                if (Files.size(file) == 0) {
                    return;
                }
                throw new InputException(
                        "cannot resume the suite, since %s is damaged. Leave out --resume.".formatted(file), e);
            }
            for (Event event = events.next(); event != null; event = events.next()) {
                action.accept(event.getPayload());
            }
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
    }
}

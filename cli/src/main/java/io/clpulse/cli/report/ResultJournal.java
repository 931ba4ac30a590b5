package io.clpulse.cli.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.query.questions.TestResult;
import io.clpulse.query.questions.TestResult.Standing;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestSummary;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.Problems;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run's verdicts and marks, on disk because there can be millions. A large journal is dealt out by name into piles,
 * and only one pile is in memory at a time.
 */
final class ResultJournal {
    private static final int PILE_BYTES = 2 << 20;
    private static final int MOST_PILES = 500;
    private static final int VERDICT = 0;
    private static final int MARK = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Codec<Event> codec = Codec.events();
    private final Path file;
    private final List<Path> piles = new ArrayList<>();
    private @Nullable DataOutputStream out;
    private @Nullable IOException failure;

    private record Name(String test, @Nullable String subtest) {
        int hash() {
            return Objects.hash(test, subtest);
        }
    }

    private interface EntryAction {
        void take(int kind, int hash, byte[] content) throws IOException;
    }

    ResultJournal(Path file) {
        this.file = file;
    }

    /** A failure to write must not stop the tests, so it is kept for the reader. */
    void add(Event event, Verdict verdict) {
        append(VERDICT, new Name(verdict.getTest(), verdict.getSubtest()), codec.encode(event));
    }

    void add(MarkedFailure mark) {
        try {
            append(MARK, new Name(mark.test(), mark.subtest()), JSON.writeValueAsBytes(mark));
        } catch (IOException e) {
            failure = e;
        }
    }

    /** Lets go of the file until more is added. */
    void rest() {
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            failure = e;
        }
        out = null;
    }

    /** Nothing may be added afterwards. */
    void forEachResult(Consumer<TestResult> action) {
        rest();
        if (failure != null) {
            throw Problems.cannotWrite(file, failure);
        }
        try {
            if (piles.isEmpty() && Files.exists(file)) {
                deal();
            }
            for (Path pile : piles) {
                fold(pile, action);
            }
        } catch (IOException e) {
            failure = e;
            throw Problems.cannotWrite(file, e);
        }
    }

    private void append(int kind, Name name, byte[] content) {
        if (failure != null) {
            return;
        }
        try {
            if (out == null) {
                out = appending(file);
            }
            write(out, kind, name.hash(), content);
        } catch (IOException e) {
            failure = e;
        }
    }

    private void deal() throws IOException {
        int count = (int) Math.min(MOST_PILES, Files.size(file) / PILE_BYTES + 1);
        if (count == 1) {
            piles.add(file);
            return;
        }
        List<DataOutputStream> outs = new ArrayList<>();
        try {
            for (int index = 0; index < count; index++) {
                piles.add(Path.of(file + "-" + index));
                outs.add(appending(piles.get(index)));
            }
            read(file, (kind, hash, content) -> write(outs.get(Math.floorMod(hash, count)), kind, hash, content));
        } finally {
            for (DataOutputStream pile : outs) {
                pile.close();
            }
        }
        Files.delete(file);
    }

    private void fold(Path pile, Consumer<TestResult> action) throws IOException {
        RunAggregate tests = RunAggregate.detailed();
        Map<Name, MarkedFailure> marks = new HashMap<>();
        Map<Name, Verdict> worst = new HashMap<>();
        read(pile, (kind, hash, content) -> {
            if (kind == MARK) {
                MarkedFailure mark = JSON.readValue(content, MarkedFailure.class);
                marks.put(new Name(mark.test(), mark.subtest()), mark);
                return;
            }
            Event event = decode(content);
            tests.add(event);
            if (event.getPayload() instanceof Verdict verdict && wentWrong(verdict.getStatus())) {
                worst.merge(new Name(verdict.getTest(), verdict.getSubtest()), verdict, ResultJournal::worse);
            }
        });
        tests.tests().forEach(test -> {
            Name name = new Name(test.getTest(), test.getSubtest());
            action.accept(result(test, worst.get(name), marks.get(name)));
        });
    }

    private Event decode(byte[] content) throws IOException {
        try {
            return codec.decode(content);
        } catch (UndecodableException e) {
            throw new IOException(e);
        }
    }

    private static boolean wentWrong(Status status) {
        return Statuses.isUnexpectedFailure(status) || status == Status.INCOMPLETE;
    }

    private static Verdict worse(Verdict first, Verdict second) {
        return Statuses.worse(first.getStatus(), second.getStatus()) == first.getStatus() ? first : second;
    }

    private static TestResult result(TestSummary test, @Nullable Verdict worst, @Nullable MarkedFailure mark) {
        return new TestResult(
                test.getTest(),
                test.getSubtest(),
                new Standing(test.getStatus(), test.getFailsRun(), test.getFlaky(), mark == null ? null : mark.mark()),
                test.getExecutions(),
                test.getFailures(),
                test.getFailedIterations(),
                test.getMedianDurationNs() != null || worst == null
                        ? test.getMedianDurationNs()
                        : worst.getDurationNs(),
                test.getMessage(),
                test.getLocation(),
                test.getRerun(),
                worst == null ? null : worst.getOutput(),
                mark == null ? null : mark.reason(),
                mark == null ? null : mark.explanation());
    }

    private static DataOutputStream appending(Path file) throws IOException {
        return new DataOutputStream(new BufferedOutputStream(
                Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)));
    }

    private static void write(DataOutputStream out, int kind, int hash, byte[] content) throws IOException {
        out.write(kind);
        out.writeInt(hash);
        out.writeInt(content.length);
        out.write(content);
    }

    private static void read(Path file, EntryAction action) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            for (int kind = in.read(); kind >= 0; kind = in.read()) {
                int hash = in.readInt();
                byte[] content = new byte[in.readInt()];
                in.readFully(content);
                action.take(kind, hash, content);
            }
        }
    }
}

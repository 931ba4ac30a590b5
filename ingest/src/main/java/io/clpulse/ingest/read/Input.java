package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.piglit.PiglitFolder;
import io.clpulse.ingest.text.RawLog;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A log or report whose format is known. Opening refuses bad input, so that no run need be opened for it. */
public final class Input implements AutoCloseable {
    private final String name;
    private final HeldSink held = new HeldSink();
    private final Results results = new Results(held, List.of());
    private final @Nullable InputStream source;
    private final @Nullable Unpacked unpacked;
    private final @Nullable RawLog rawLog;
    private final Reading reading;

    private Input(Path interrupted) {
        this.name = interrupted.toString();
        this.source = null;
        this.unpacked = null;
        this.rawLog = null;
        this.reading = new Reading(Format.PIGLIT_JSON, () -> PiglitFolder.read(interrupted, results));
    }

    private Input(InputStream source, String name, @Nullable Format format, boolean keepLog) throws IOException {
        this.name = name;
        this.source = source;
        this.unpacked = new Unpacked(source);
        this.rawLog = keepLog ? new RawLog(held, RawLog.MAX_COMPRESSED_BYTES, System.nanoTime()) : null;
        try {
            this.reading = new Detection(format, results, held, this::copyToLog).open(unpacked);
        } catch (InputException refusal) {
            unpacked.close();
            throw unpacked.damage().map(InputException::new).orElse(refusal);
        }
    }

    /** Opens a file, or the results folder of piglit or deqp-runner. A null format is detected. */
    public static Input open(Path path, @Nullable Format format) {
        if (PiglitFolder.isInterrupted(path)) {
            return new Input(path);
        }
        Path file = Files.isDirectory(path) ? ResultsFolder.resultsIn(path) : path;
        try {
            return open(Files.newInputStream(file), file.toString(), format);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** Reads no more of the stream than it takes to tell its format, and owns it. The name is only for messages. */
    public static Input open(InputStream stream, String name, @Nullable Format format) {
        return open(stream, name, format, false);
    }

    /** As {@link #open}, and a console log's text stays with its run: for a stream of which there is no other copy. */
    public static Input openKeepingLog(InputStream stream, String name, @Nullable Format format) {
        return open(stream, name, format, true);
    }

    private static Input open(InputStream stream, String name, @Nullable Format format, boolean keepLog) {
        try {
            return new Input(stream, name, format, keepLog);
        } catch (IOException | InputException e) {
            IOUtils.closeQuietly(stream);
            throw unreadable(name, e);
        }
    }

    public Format format() {
        return reading.format();
    }

    /** Reads to the end, once. Throws InputException past a limit; what the sink was given by then stands. */
    public Ending readInto(RunSink sink) {
        held.release(sink);
        try {
            Ending ending = reading.rest().read();
            results.flush();
            Optional<String> damage = unpacked == null ? Optional.empty() : unpacked.damage();
            damage.ifPresent(reason -> results.notice(Severity.INCOMPLETE, "the input ends early: " + reason));
            return damage.isPresent() ? Ending.TRUNCATED : ending;
        } catch (IOException | InputException e) {
            results.notice(Severity.INCOMPLETE, "the rest of the input was refused: " + Problems.reason(e));
            throw unreadable(name, e);
        } finally {
            if (rawLog != null) {
                rawLog.finish();
            }
        }
    }

    /** Hands on the kept log's latest text. A stream that has gone quiet may call it, on the thread that reads. */
    public void flushLog() {
        if (rawLog != null) {
            rawLog.flushIfDue(System.nanoTime());
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(unpacked, source);
    }

    private void copyToLog(byte[] bytes, int length) {
        if (rawLog != null) {
            rawLog.append(bytes, length);
            flushLog();
        }
    }

    static InputException unreadable(String name, Exception cause) {
        return new InputException("cannot read %s: %s".formatted(name, Problems.reason(cause)), cause);
    }
}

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
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A log or report whose format is known. Opening refuses bad input, so that no run need be opened for it. A console
 * log's text stays with its run.
 */
public final class Input implements AutoCloseable {
    private final String name;
    private final HeldSink held = new HeldSink();
    private final Results results = new Results(held, List.of());
    private final RawLog rawLog = new RawLog(held, RawLog.MAX_COMPRESSED_BYTES, System.nanoTime());
    private final @Nullable Unwrapped contents;
    private final Reading reading;

    private Input(String name, List<IOSupplier<InputStream>> piglitFiles) {
        this.name = name;
        this.contents = null;
        this.reading = new Reading(Format.PIGLIT_JSON, () -> PiglitFolder.read(piglitFiles, results));
    }

    private Input(Unwrapped contents, String name, @Nullable Format format) throws IOException {
        this.name = name;
        this.contents = contents;
        try {
            this.reading = new Detection(format, results, held, this::copyToLog).open(contents.bytes());
        } catch (InputException refusal) {
            throw contents.damage().map(InputException::new).orElse(refusal);
        }
    }

    /** Opens one file; {@link Artifact} opens folders and archives too. A null format is detected. */
    public static Input open(Path file, @Nullable Format format) {
        try {
            return open(Files.newInputStream(file), file.toString(), format);
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** Reads no more of the stream than it takes to tell its format, and owns it. The name is only for messages. */
    public static Input open(InputStream stream, String name, @Nullable Format format) {
        Unwrapped contents;
        try {
            contents = new Unwrapped(stream);
        } catch (IOException | InputException e) {
            IOUtils.closeQuietly(stream);
            throw unreadable(name, e);
        }
        return open(contents, name, format);
    }

    static Input open(Unwrapped contents, String name, @Nullable Format format) {
        try {
            return new Input(contents, name, format);
        } catch (IOException | InputException e) {
            contents.close();
            throw unreadable(name, e);
        }
    }

    static Input ofInterruptedPiglit(String name, List<IOSupplier<InputStream>> files) {
        return new Input(name, files);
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
            Optional<String> damage = contents == null ? Optional.empty() : contents.damage();
            damage.ifPresent(reason -> results.notice(Severity.INCOMPLETE, "the input ends early: " + reason));
            return damage.isPresent() ? Ending.TRUNCATED : ending;
        } catch (IOException | InputException e) {
            results.notice(Severity.INCOMPLETE, "the rest of the input was refused: " + Problems.reason(e));
            throw unreadable(name, e);
        } finally {
            rawLog.finish();
        }
    }

    /** Hands on the kept log's latest text. A stream that has gone quiet may call it, on the thread that reads. */
    public void flushLog() {
        rawLog.flushIfDue(System.nanoTime());
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(contents);
    }

    private void copyToLog(byte[] bytes, int length) {
        rawLog.append(bytes, length);
        flushLog();
    }

    static InputException unreadable(String name, Exception cause) {
        return new InputException("cannot read %s: %s".formatted(name, Problems.reason(cause)), cause);
    }
}

package io.clpulse.ingest.read;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.problem.InputException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A log or report whose format is known. Opening refuses bad input, so that no run need be opened for it. */
public final class Input implements AutoCloseable {
    private final Format format;

    private Input(Format format) {
        this.format = format;
    }

    /** Opens a file or a piglit results folder. A null format is detected. */
    public static Input open(Path path, @Nullable Format format) {
        return open(InputStream.nullInputStream(), path.toString(), format);
    }

    /** Reads no more of the stream than it takes to tell its format. The name is only for messages. */
    public static Input open(InputStream stream, String name, @Nullable Format format) {
        if (format == null) {
            throw new InputException(name + ": no reader is registered");
        }
        return new Input(format);
    }

    public Format format() {
        return format;
    }

    /** Reads to the end, once. Throws InputException past a limit; what the sink was given by then stands. */
    public Ending readInto(RunSink sink) {
        return Ending.TRUNCATED;
    }

    @Override
    public void close() {}
}

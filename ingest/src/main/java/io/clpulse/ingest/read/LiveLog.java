package io.clpulse.ingest.read;

import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import java.util.List;
import java.util.Optional;

/** Reads the console output of a running program. For one thread; the sink is called from that thread. */
public final class LiveLog {
    /** The command names the suite, and the test of a harness that prints no name. */
    public LiveLog(RunSink sink, List<String> command) {}

    /** Takes the next bytes, cut anywhere. */
    public void accept(byte[] bytes, int offset, int length) {}

    /** During a call to the sink: where the line that caused it starts, counted from the first byte accepted. */
    public long lineStart() {
        return 0;
    }

    /** During a call to the sink: the offset just past the line that caused it. */
    public long lineEnd() {
        return 0;
    }

    /** The harness recognised so far. With none, the sink has been given nothing. */
    public Optional<Format> format() {
        return Optional.empty();
    }

    /** Ends the output. A test still in flight gets the verdict incomplete. */
    public Ending finish() {
        return Ending.TRUNCATED;
    }
}

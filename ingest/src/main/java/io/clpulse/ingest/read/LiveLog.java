package io.clpulse.ingest.read;

import io.clpulse.ingest.harness.Results;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import java.util.List;
import java.util.Optional;

/**
 * Reads the console output of a running program. For one thread; the sink is called from that thread. It refuses
 * nothing: an overlong line is read in pieces.
 */
public final class LiveLog {
    private final Results results;
    private final ConsoleLog log;

    /** The command names the suite, and the test of a harness that prints no name. */
    public LiveLog(RunSink sink, List<String> command) {
        this.results = new Results(sink, command);
        this.log = new ConsoleLog(results, null, () -> {});
    }

    /** Takes the next bytes, cut anywhere. */
    public void accept(byte[] bytes, int offset, int length) {
        log.accept(bytes, offset, length);
    }

    /** During a call to the sink: where the line that caused it starts, counted from the first byte accepted. */
    public long lineStart() {
        return results.line().start();
    }

    /** During a call to the sink: the offset just past the line that caused it. */
    public long lineEnd() {
        return results.line().end();
    }

    /** The offset before which no line is held back, waiting for later ones to give it a meaning. */
    public long settled() {
        return log.settled();
    }

    /** The harness recognised so far. With none, the sink has been given nothing. */
    public Optional<Format> format() {
        return log.format();
    }

    /** The failures that only the words of a runtime, checker or shell show. The sink is not given them. */
    public List<Notice> hearsay() {
        return results.heldHearsay();
    }

    /** Ends the output. A test still in flight gets the verdict incomplete, or crash if the output tells of its death. */
    public Ending finish() {
        return log.finish();
    }
}

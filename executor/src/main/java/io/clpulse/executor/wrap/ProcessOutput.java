package io.clpulse.executor.wrap;

import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.LiveLog;
import io.clpulse.ingest.text.OutputTail;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/**
 * Reads what comes through the pipe from one process: the text of a harness, and the events of a pytest. Whichever is
 * within a test of the other is a part of that test. Positions count from the process's first byte.
 */
final class ProcessOutput implements PluginFrames.Listener {
    private static final Pattern PYTEST_SUMMARY = Pattern.compile("\\d (?:passed|failed)\\b.* in \\d+\\.\\d\\ds");
    private static final int SUMMARY_BYTES = 200;

    private final RunSink sink;
    private final BooleanSupplier inTest;
    private final LiveLog log;
    private final PytestEvents pytest;
    private final PluginFrames frames = new PluginFrames(this);
    private final Set<Long> nested = new HashSet<>();
    private final OutputTail end = new OutputTail(SUMMARY_BYTES);
    private OutputMerger.Shown shown = (bytes, length) -> {};
    private long position;
    private long lastLineEnd;
    private long keptFromLog;
    private boolean heardPytest;
    private boolean inPytest;

    ProcessOutput(Program program, RunSink sink, BooleanSupplier inTest) {
        this.sink = sink;
        this.inTest = inTest;
        this.log = new LiveLog(sink, program.ownCommand());
        this.pytest = new PytestEvents(program, sink);
    }

    void accept(byte[] bytes, int length, OutputMerger.Shown to) throws IOException {
        shown = to;
        frames.accept(bytes, length);
    }

    @Override
    public void text(byte[] bytes, int length) throws IOException {
        shown.write(bytes, length);
        end.append(bytes, length);
        if (pytest.isInSession()) {
            frame(length);
            pytest.text(bytes, length);
            return;
        }
        for (int index = length; index > 0; index--) {
            if (bytes[index - 1] == '\n') {
                lastLineEnd = position + index;
                break;
            }
        }
        position += length;
        log.accept(bytes, 0, length);
    }

    @Override
    public void frame(int length) {
        position += length;
        keptFromLog += length;
    }

    @Override
    public void message(long process, String text) {
        boolean underRunner = log.format().equals(Optional.of(Format.CTEST));
        if (!pytest.isInSession() && (underRunner || (log.format().isPresent() && inTest.getAsBoolean()))) {
            nested.add(process);
        }
        if (!nested.contains(process)) {
            heardPytest = true;
            inPytest = true;
            pytest.message(process, text);
            inPytest = false;
        }
    }

    Optional<Format> format() {
        return log.format().or(() -> Optional.of(Format.PYTEST).filter(format -> heardPytest));
    }

    /** During a call to the sink: whether it comes from pytest. */
    boolean isFromPytest() {
        return inPytest;
    }

    /** Whether the test that is open says nothing of who launches now. */
    boolean isParallel() {
        return pytest.isParallel();
    }

    Optional<String> pytestRerun(String test) {
        return pytest.rerun(test);
    }

    /** During a call to the sink: the position just past what caused it. */
    long causeEnd() {
        return inPytest ? position : keptFromLog + log.lineEnd();
    }

    long position() {
        return position;
    }

    /** The position before which no line waits for later ones to give it a meaning. */
    long settled() {
        long settled = keptFromLog + log.settled();
        return settled >= lastLineEnd ? position : settled;
    }

    List<Notice> hearsay() {
        return log.hearsay();
    }

    /** Returns whether every harness that it showed reached its end. */
    boolean finish(boolean hasReport) {
        boolean complete = log.finish() == Ending.COMPLETED || log.format().isEmpty();
        inPytest = true;
        complete &= pytest.finish();
        inPytest = false;
        if (format().isEmpty()
                && !hasReport
                && PYTEST_SUMMARY.matcher(String.valueOf(end.text())).find()) {
            sink.emit(Payloads.notice(
                    Severity.WARNING,
                    "pytest did not load clpulse's plug-in, so it counts as one test; add to PYTHONPATH instead of"
                            + " replacing it, or use --results with pytest's --junitxml"));
        }
        return complete;
    }
}

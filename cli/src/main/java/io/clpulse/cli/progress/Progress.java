package io.clpulse.cli.progress;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.publish.Ticker;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Verdict;
import java.time.Duration;
import java.util.function.DoubleSupplier;

/** Shows a command's runs as they go: a line that is redrawn on a terminal, and a plain line now and then elsewhere. */
public final class Progress implements AutoCloseable {
    private static final Duration REDRAW_INTERVAL = Duration.ofMillis(100);
    private static final Duration LINE_INTERVAL = Duration.ofSeconds(5);
    private static final int MOST_FAILURE_LINES = 100;

    private final boolean namesFailures;
    private final boolean live = Terminal.isLive();
    private final long intervalNs = (live ? REDRAW_INTERVAL : LINE_INTERVAL).toNanos();
    private final ProgressCount count = new ProgressCount(System::nanoTime);
    private final Ticker ticker;
    private long shownAtNs = System.nanoTime();
    private long shownDone;
    private int failureLines;
    private boolean closed;

    /** Failures are named as they come only for tests that run now. */
    public Progress(boolean namesFailures) {
        this.namesFailures = namesFailures;
        this.ticker = Ticker.start("progress", this::show);
    }

    public void add(Event event) {
        if (!(event.getPayload() instanceof Launch)) {
            note(event);
        }
    }

    /** The fraction of the command's input that has been read, or NaN if that is unknown. Another thread asks it. */
    public synchronized void measureBy(DoubleSupplier fractionRead) {
        count.measureBy(fractionRead);
    }

    /** Counts a suite's entries on one more device, and takes the time left from the slowest device. */
    public synchronized void follow(EntryProgress device) {
        count.follow(device);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        ticker.close();
        Terminal.clearStatus();
    }

    private synchronized void note(Event event) {
        count.add(event);
        if (namesFailures
                && !closed
                && event.getPayload() instanceof Verdict verdict
                && verdict.getSubtest() == null
                && Statuses.isUnexpectedFailure(verdict.getStatus())
                && failureLines++ < MOST_FAILURE_LINES) {
            Terminal.note(Names.of(verdict.getStatus()) + " " + verdict.getTest());
        }
    }

    private synchronized boolean show() {
        if (!closed && count.hasBegun() && System.nanoTime() - shownAtNs >= intervalNs) {
            shownAtNs = System.nanoTime();
            if (live) {
                Terminal.status(count.line());
            } else if (count.done() != shownDone) {
                shownDone = count.done();
                Terminal.note(count.line());
            }
        }
        return false;
    }
}

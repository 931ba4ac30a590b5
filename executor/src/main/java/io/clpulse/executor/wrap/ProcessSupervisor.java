package io.clpulse.executor.wrap;

import io.clpulse.executor.trace.Trace;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs one process at a time to its end, and hands on its output as it comes. */
final class ProcessSupervisor {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int MAX_FINAL_READS = 64;
    private static final int IDLE_PAUSE_MS = 5;
    private static final Duration SIGNAL_GRACE = Duration.ofMillis(500);
    private static final Duration STACK_PATIENCE = Duration.ofMillis(1500);
    private static final Duration LINGER = Duration.ofSeconds(1);

    /** Follows one process. */
    interface Observer {
        void output(byte[] bytes, int length) throws IOException;

        /** Called between reads. */
        default void tick() {}

        /** The limit that the process has overrun, if any. */
        @Nullable
        Duration overrun();
    }

    private final OutputPipe pipe;
    private final Trace trace;
    private final ProcessBuilder.Redirect input;
    private final BooleanSupplier cancelled;
    private final byte[] buffer = new byte[BUFFER_BYTES];

    ProcessSupervisor(OutputPipe pipe, Trace trace, boolean interactive, BooleanSupplier cancelled) {
        this.pipe = pipe;
        this.trace = trace;
        this.input =
                interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.from(new File("/dev/null"));
        this.cancelled = cancelled;
    }

    /** The bytes printed by every process so far. */
    long outputTaken() {
        return pipe.taken();
    }

    Exit run(ProcessBuilder builder, Observer observer) throws IOException, InterruptedException {
        Harness.equip(builder, pipe.path());
        builder.redirectInput(input)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(pipe.path().toFile()))
                .redirectErrorStream(true);
        Exit exit;
        try (ProcessTree tree = new ProcessTree(builder)) {
            exit = follow(tree.root(), observer);
            if (exit instanceof Exit.Returned) {
                linger(tree, observer);
            } else if (exit instanceof Exit.TimedOut) {
                awaitStack();
            }
        }
        int reads = 0;
        while (reads < MAX_FINAL_READS && pass(observer) > 0) {
            reads++;
        }
        return exit;
    }

    private Exit follow(Process process, Observer observer) throws IOException, InterruptedException {
        while (process.isAlive()) {
            int length = pass(observer);
            observer.tick();
            if (cancelled.getAsBoolean()) {
                return new Exit.Cancelled();
            }
            Duration overrun = observer.overrun();
            if (overrun != null && process.isAlive()) {
                return new Exit.TimedOut(overrun);
            }
            if (length < BUFFER_BYTES / 4) {
                process.waitFor(length > 0 ? 1 : IDLE_PAUSE_MS, TimeUnit.MILLISECONDS);
            }
        }
        Exit exit = Exit.of(process.exitValue());
        boolean shared = exit instanceof Exit.Signalled signalled && signalled.mayBeMeantForUs();
        return cancelled.getAsBoolean() || (shared && isCancelledSoon()) ? new Exit.Cancelled() : exit;
    }

    private void awaitStack() throws InterruptedException {
        trace.askForStack();
        long startNs = System.nanoTime();
        while (trace.isStackDue() && System.nanoTime() - startNs < STACK_PATIENCE.toNanos()) {
            Thread.sleep(1);
        }
    }

    /** A child that relays the output, such as tee, may still hold the end of it. */
    private void linger(ProcessTree tree, Observer observer) throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        while (System.nanoTime() - startNs < LINGER.toNanos() && tree.isAlive()) {
            if (pass(observer) == 0) {
                Thread.sleep(IDLE_PAUSE_MS);
            }
        }
    }

    /** Ctrl-C can end the program before we hear of it, and is no crash. */
    private boolean isCancelledSoon() throws InterruptedException {
        for (long waitedMs = 0; waitedMs < SIGNAL_GRACE.toMillis(); waitedMs += IDLE_PAUSE_MS) {
            if (cancelled.getAsBoolean()) {
                return true;
            }
            Thread.sleep(IDLE_PAUSE_MS);
        }
        return false;
    }

    private int pass(Observer observer) throws IOException {
        int length = pipe.read(buffer, trace);
        if (length > 0) {
            observer.output(buffer, length);
        }
        return length;
    }
}

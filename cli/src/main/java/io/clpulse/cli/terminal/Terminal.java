package io.clpulse.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.IntSupplier;

/** Standard output for results, and standard error for progress and warnings, with a status line kept at its foot. */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String NO_WRAP = "\033[?7l";
    private static final String WRAP = "\033[?7h";
    private static final Streams STANDARD =
            new Streams(new PrintWriter(System.out, false, UTF_8), new PrintWriter(System.err, true, UTF_8));
    private static final ThreadLocal<Streams> STREAMS = ThreadLocal.withInitial(() -> STANDARD);

    private static boolean statusShown;

    private record Streams(PrintWriter out, PrintWriter err) {}

    private Terminal() {}

    /** Runs a command with this thread's output going elsewhere, and gives its exit status. */
    public static int into(Writer out, Writer err, IntSupplier command) {
        STREAMS.set(new Streams(new PrintWriter(out), new PrintWriter(err)));
        try {
            return command.getAsInt();
        } finally {
            STREAMS.remove();
        }
    }

    /** Buffered, and flushed when the command ends. */
    public static PrintWriter out() {
        return STREAMS.get().out();
    }

    public static PrintWriter err() {
        return STREAMS.get().err();
    }

    /** Whether standard error is a terminal that can redraw a line. Only the launcher can tell. */
    public static boolean isLive() {
        return Boolean.getBoolean("clpulse.stderr.terminal") && !"dumb".equals(System.getenv("TERM"));
    }

    public static void error(String message) {
        note("clpulse: " + message);
    }

    public static void warn(String message) {
        note("warning: " + message);
    }

    /** One line on standard error. */
    public static synchronized void note(String line) {
        clearStatus();
        err().println(TerminalText.safe(line));
    }

    /** Redraws the status line. Only for a live terminal. */
    public static synchronized void status(String line) {
        err().print(ERASE_LINE + NO_WRAP + TerminalText.safe(line) + WRAP);
        err().flush();
        statusShown = true;
    }

    public static synchronized void clearStatus() {
        if (statusShown) {
            err().print(ERASE_LINE);
            err().flush();
            statusShown = false;
        }
    }
}

package io.clpulse.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;

/** Standard output for results, and standard error for progress and warnings, with a status line kept at its foot. */
public final class Terminal {
    private static final String ERASE_LINE = "\r\033[K";
    private static final String NO_WRAP = "\033[?7l";
    private static final String WRAP = "\033[?7h";
    private static final PrintWriter OUT = new PrintWriter(System.out, false, UTF_8);
    private static final PrintWriter ERR = new PrintWriter(System.err, true, UTF_8);
    private static boolean statusShown;

    private Terminal() {}

    /** Buffered, and flushed when the command ends. */
    public static PrintWriter out() {
        return OUT;
    }

    public static PrintWriter err() {
        return ERR;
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
        ERR.println(TerminalText.safe(line));
    }

    /** Redraws the status line. Only for a live terminal. */
    public static synchronized void status(String line) {
        ERR.print(ERASE_LINE + NO_WRAP + TerminalText.safe(line) + WRAP);
        ERR.flush();
        statusShown = true;
    }

    public static synchronized void clearStatus() {
        if (statusShown) {
            ERR.print(ERASE_LINE);
            ERR.flush();
            statusShown = false;
        }
    }
}

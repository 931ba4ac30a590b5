package io.clpulse.executor.worker;

import io.clpulse.executor.trace.CrashScene;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How a worker ended when it should not have.
 *
 * @param cause as in "SIGSEGV in libdriver.so" or "exit status 1"
 * @param output an excerpt of what it printed
 * @param scene where it was, if the JVM said
 */
public record Death(Kind kind, String cause, String output, CrashScene scene) {
    private static final String CRASH_REPORT = "#\n# A fatal error has been detected";
    private static final Pattern SIGNAL = Pattern.compile("^#  (SIG\\w+|EXCEPTION_\\w+) ", Pattern.MULTILINE);
    private static final Pattern LIBRARY = Pattern.compile("^# C  \\[([^\\]+]+)\\+", Pattern.MULTILINE);
    private static final Pattern STACK = Pattern.compile("^Native frames:.*\\n((?:.+\\n){1,40})", Pattern.MULTILINE);
    private static final Pattern CALL = Pattern.compile("org\\.jocl\\.CL\\.(cl\\w+)Native");
    private static final int SIGNALLED = 128;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 8, "SIGFPE", 9, "SIGKILL", 11, "SIGSEGV",
            15, "SIGTERM");

    /** TOLD_TO_STOP is a signal such as Ctrl-C, which a terminal sends to workers as well as to their parent. */
    public enum Kind {
        CRASHED,
        TIMED_OUT,
        TOLD_TO_STOP
    }

    Death(Kind kind, String cause, String output) {
        this(kind, cause, output, CrashScene.UNKNOWN);
    }

    static Death timedOut(String output) {
        return new Death(Kind.TIMED_OUT, "no answer in time", WorkerOutput.excerpt(output));
    }

    static Death exited(int status, String output) {
        int reportAt = output.lastIndexOf(CRASH_REPORT);
        if (reportAt >= 0) {
            return fromCrashReport(output.substring(0, reportAt), output.substring(reportAt));
        }
        String cause = SIGNALS.getOrDefault(status - SIGNALLED, "exit status " + status);
        boolean told = Set.of("SIGHUP", "SIGINT", "SIGTERM").contains(cause);
        return new Death(told ? Kind.TOLD_TO_STOP : Kind.CRASHED, cause, WorkerOutput.excerpt(output));
    }

    /** The rest of the JVM's report is long, and holds the environment, which may hold secrets. */
    private static Death fromCrashReport(String printed, String report) {
        String cause = first(SIGNAL, report).orElse("a fatal error")
                + first(LIBRARY, report).map(library -> " in " + library).orElse("");
        Optional<String> stack = first(STACK, report).map(String::strip);
        CrashScene scene = new CrashScene(
                stack.orElse(null), stack.flatMap(frames -> first(CALL, frames)).orElse(null));
        return new Death(Kind.CRASHED, cause, WorkerOutput.excerpt(printed), scene);
    }

    private static Optional<String> first(Pattern pattern, String text) {
        return pattern.matcher(text).results().findFirst().map(match -> match.group(1));
    }
}

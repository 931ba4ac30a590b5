package io.clpulse.ingest.cts;

import io.clpulse.schemas.avro.Status;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * How a program under run_conformance.py ended. The number after "FAILED:" is its exit status, which a shell may have
 * made of a signal, or a count of failures, or -1 if the script could not start it.
 */
final class RowEnding {
    private static final Pattern KILLED = Pattern.compile("ERROR: test killed/crashed(?:: (-\\d{1,10}))?");
    private static final String COUNTED = "Test returned 0, but number of FAILED lines";
    private static final int SHELL_SIGNAL_BASE = 128;
    private static final int LAST_STANDARD_SIGNAL = 31;
    private static final int LAST_SIGNAL = 64;

    private final SuiteSkip suiteSkip = new SuiteSkip();
    private @Nullable String skip;
    private boolean killed;
    private boolean counted;
    private long failedTests;
    private long status;

    void read(String line) {
        if (line.contains("killed/crashed")) {
            Matcher killing = KILLED.matcher(line);
            if (killing.find()) {
                killed = true;
                status = NumberUtils.toLong(killing.group(1));
            }
        }
        counted |= line.contains(COUNTED);
        CtsSummary summary = CtsSummary.of(line).orElse(null);
        if (summary == null) {
            suiteSkip.read(line);
        } else if (summary.status() == Status.SKIP) {
            skip = suiteSkip.describe(summary);
        } else {
            failedTests = summary.failed();
        }
    }

    /** Takes the number after "FAILED:". */
    void exit(String number) {
        boolean hexadecimal = number.toLowerCase(Locale.ROOT).matches("0x\\p{XDigit}{1,8}");
        status = hexadecimal ? Long.decode(number) : NumberUtils.toLong(number);
    }

    /** Why it ran no test, if it skipped itself. */
    @Nullable
    String skip() {
        return skip;
    }

    /** What killed it, if anything did. */
    @Nullable
    String death() {
        if (!killed && (counted || status == failedTests)) {
            return null;
        }
        if (isWindowsException()) {
            return "the program died of exception 0x%08X".formatted((int) status);
        }
        if (status < (killed ? 0 : -1) && status >= -LAST_SIGNAL) {
            return "the program died of signal " + -status;
        }
        if (status > SHELL_SIGNAL_BASE && status <= SHELL_SIGNAL_BASE + LAST_STANDARD_SIGNAL) {
            return "the program died of signal " + (status - SHELL_SIGNAL_BASE);
        }
        return killed ? "the program was killed" : null;
    }

    /** An NTSTATUS error, a breakpoint or an uncaught C++ exception. Python prints it signed or not, by its version. */
    private boolean isWindowsException() {
        int code = (int) status;
        return code >>> 28 == 0xC || code == 0x80000003 || code == 0xE06D7363;
    }
}

package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.source.ExitRule.Ruling;
import io.clpulse.ingest.piglit.PiglitStatus;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges a test program as piglit's runner does, except that passing subtests never hide a failed result. */
final class PiglitReferee implements ExitRule.Referee {
    private static final int LONGEST_LINE = 4096;
    private static final Pattern REPORT =
            Pattern.compile("PIGLIT: ?\\{\"(result|subtest)\":.*\"([a-z-]++)\"[ }]++\\s*+$");

    private final byte[] line = new byte[LONGEST_LINE];
    private int filled;
    private @Nullable Status result;
    private Status worstSubtest = Status.SKIP;

    @Override
    public void read(byte[] bytes, int offset, int length) {
        for (int index = offset; index < offset + length; index++) {
            if (bytes[index] == '\n') {
                endLine();
            } else if (filled < line.length) {
                line[filled++] = bytes[index];
            }
        }
    }

    @Override
    public Ruling returned(int exitStatus) {
        endLine();
        if (result == null) {
            return new Ruling(
                    exitStatus == 0 ? Status.NOT_RUN : Status.FAIL,
                    "the program exited with status " + exitStatus + ", and reported no result");
        }
        Status status = Statuses.worse(result, worstSubtest);
        if (exitStatus != 0 && !Statuses.isFailure(status)) {
            return new Ruling(
                    status == Status.PASS ? Status.WARN : Status.FAIL,
                    "the program reported %s, but exited with status %d".formatted(Names.of(status), exitStatus));
        }
        return new Ruling(status, status == Status.PASS ? null : "the program reported " + Names.of(status));
    }

    private void endLine() {
        Matcher report = REPORT.matcher(new String(line, 0, filled, UTF_8));
        filled = 0;
        if (!report.find()) {
            return;
        }
        Status status = PiglitStatus.of(report.group(2));
        if (report.group(1).equals("result")) {
            result = result == null ? status : Statuses.worse(result, status);
        } else {
            worstSubtest = Statuses.worse(worstSubtest, status);
        }
    }
}

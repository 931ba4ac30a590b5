package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.LineReader;
import io.clpulse.ingest.harness.Origin;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The log file or console of run_conformance.py, which runs a list of labelled programs. Tests are named LABEL/test,
 * because suites share names. A program that shows no tests gets one verdict under its label.
 */
public final class ConformanceLog implements LineReader {
    private static final String TIME = "\\(\\d\\d-\\S{3,5} \\d\\d:\\d\\d:\\d\\d\\) +";
    private static final Pattern START =
            Pattern.compile(TIME + "(?:Running Sub Test: (.+)|BEGIN +(.+?) *+:(?= |[.:]*+$|[.:]*+ ?\\())");
    private static final Pattern END = Pattern.compile(
            TIME
                    + "(?:Test .+ (?:passed in ([\\d.e-]+)s|==> FAILED: (0[xX]\\p{XDigit}+|-?\\d+))|(PASSED|FAILED) .+?(?:: \\( *(\\d+)s, test.*)?$)");
    private static final Pattern TOTAL = Pattern.compile(TIME + "Testing complete\\. +(\\d{1,9}) failures for ");
    private static final Pattern LOG_NAME =
            Pattern.compile("Logging to file .*_(\\d{4}-\\d\\d-\\d\\d)_(\\d\\d)-(\\d\\d)\\.log");

    private record Program(
            String label,
            Origin origin,
            CtsConsole console,
            RowEnding ending,
            Excerpt output,
            long verdicts,
            long failures) {}

    private final Results results;
    private final Map<String, Origin> rows = new HashMap<>();
    private @Nullable Program program;
    private long failedPrograms;
    private boolean ended;

    public ConformanceLog(Results results) {
        this.results = results;
        results.facts().harness("cts", "cts");
    }

    public static boolean opens(String line) {
        return line.startsWith("Testing on: ['CL_DEVICE_TYPE")
                || ((line.contains("Running Sub Test: ") || line.contains(" BEGIN "))
                        && START.matcher(Excerpt.clip(line)).find());
    }

    @Override
    public void read(String indented) {
        String line = Excerpt.clip(indented.strip());
        Matcher start = START.matcher(line);
        Matcher end = END.matcher(line);
        boolean starts = start.lookingAt() && results.line().terminated();
        if (starts) {
            begin(Objects.requireNonNullElse(start.group(1), start.group(2)));
        }
        if (program == null) {
            readOutsidePrograms(line);
        } else if (end.find()) {
            boolean failed = end.group(2) != null || "FAILED".equals(end.group(3));
            String seconds = end.group(1) != null ? end.group(1) : Objects.toString(end.group(4), "");
            if (end.group(2) != null && results.line().terminated()) {
                program.ending().exit(end.group(2));
            }
            end(program, failed ? Status.FAIL : Status.PASS, Times.secondsAsNs(seconds));
        } else if (!starts && !StringUtils.containsOnly(line, "-*")) {
            readOutput(program, indented);
        }
    }

    @Override
    public boolean isBetweenPrograms() {
        return ended;
    }

    @Override
    public boolean claims(String line) {
        return true;
    }

    @Override
    public boolean finish(Status fate) {
        if (program != null) {
            end(program, fate, null);
        }
        return ended;
    }

    private void begin(String label) {
        if (program != null) {
            end(program, Status.INCOMPLETE, null);
        }
        CtsConsole console = new CtsConsole(results, label + "/");
        Origin origin = rows.computeIfAbsent(label, key -> new Origin(label, null));
        origin.endProgram();
        program = new Program(
                label, origin, console, new RowEnding(), Excerpt.ofOutput(), results.verdicts(), results.failures());
        ended = false;
    }

    /** The console echoes only the lines that hold PASSED, FAILED or ERROR, and those are too few to read tests from. */
    private void readOutput(Program running, String line) {
        running.ending().read(line.strip());
        running.output().add(line.strip());
        if (!running.console().isIdle()
                || (CtsConsole.opens(line) && CtsSummary.of(line).isEmpty())) {
            results.from(running.origin(), () -> running.console().read(line));
        }
    }

    private void readOutsidePrograms(String line) {
        Matcher total = TOTAL.matcher(line);
        Matcher logName = LOG_NAME.matcher(line);
        if (total.lookingAt()) {
            ended = true;
            if (Long.parseLong(total.group(1)) > failedPrograms) {
                results.notice(
                        Severity.FAILURE,
                        "run_conformance.py counts %s failed programs, and the log shows %d"
                                .formatted(total.group(1), failedPrograms));
            }
            failedPrograms = 0;
        } else if (logName.lookingAt()) {
            ended = false;
            Times.instant("%sT%s:%s".formatted(logName.group(1), logName.group(2), logName.group(3)))
                    .ifPresent(results.facts()::startedAt);
        }
    }

    private void end(Program running, Status stated, @Nullable Long durationNs) {
        program = null;
        String death = stated == Status.FAIL ? running.ending().death() : null;
        String skip = stated == Status.PASS ? running.ending().skip() : null;
        Status status = death != null ? Status.CRASH : stated;
        boolean diedOutsideTests = death != null && !running.console().isInTest();
        results.from(
                running.origin(), () -> running.console().finish(status == Status.PASS ? Status.INCOMPLETE : status));
        failedPrograms += stated == Status.FAIL ? 1 : 0;
        boolean unexplained = stated == Status.FAIL && results.failures() == running.failures();
        if (results.verdicts() == running.verdicts() || unexplained || diedOutsideTests) {
            Verdict verdict = results.next(running.label()).verdict(skip != null ? Status.SKIP : status, skip);
            verdict.setDurationNs(durationNs);
            verdict.setDurationResolutionNs(durationNs == null ? null : Times.SECOND_NS);
            if (status != Status.PASS) {
                verdict.setOutput(running.output().text());
                verdict.setMessage(death != null ? death : running.output().firstWith("ERROR", "FAILED"));
            }
            results.from(running.origin(), () -> results.emit(verdict));
        }
    }
}

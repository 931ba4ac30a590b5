package io.clpulse.ingest.acl;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.Facts;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * One program's tests, in either of its output formats. A silent test did not run if others were measured. If none
 * were, the log level may hide anything, so silent tests wait for the summary to tell.
 */
final class AclRun {
    private static final Pattern SUMMARY = Pattern.compile(
            ("Executed N test\\(s\\) \\(N passed, N expected failures, " + "N failed, N crashed, N disabled\\)")
                    .replace("N", "(\\d{1,15})"));
    private static final Pattern VERSION = Pattern.compile("arm_compute_version=(\\S+)");
    private static final Pattern HASH = Pattern.compile("Git hash=(?:b')?(\\p{XDigit}{7,64})");

    private final Results results;
    private final Tally tally = new Tally();
    private final List<Execution> silent = new ArrayList<>();
    private final Map<Execution, String> hints = new HashMap<>();
    private long notRun;
    private boolean anyMeasured;
    private int iterations = 1;

    AclRun(Results results) {
        this.results = results;
    }

    static boolean isSummary(String line) {
        return line.contains("Executed ") && SUMMARY.matcher(line).find();
    }

    /** With more than one iteration, the first is not measured. */
    int samples() {
        return Math.max(1, iterations - 1);
    }

    void header(String key, String whole) {
        String value = StringUtils.left(whole, 4000);
        Facts facts = results.facts();
        switch (key) {
            case "Version" -> {
                VERSION.matcher(value).results().forEach(version -> facts.suiteVersion(version.group(1)));
                HASH.matcher(value).results().forEach(hash -> facts.revision(hash.group(1)));
            }
            case "CommandLine" -> {
                facts.harness(
                        "acl", StringUtils.substringBefore(value.strip(), " ").replaceFirst(".*[/\\\\]", ""));
                TestCommand command = TestCommand.of(CommandWords.split(whole), OptionStyle.ACL, word -> false);
                results.ranAs(command);
                results.origin().announce(command.arguments());
            }
            case "CL_DEVICE_VERSION" -> facts.driverVersion(value);
            case "Seed" ->
                Optional.of(NumberUtils.toLong(value, -1))
                        .filter(seed -> seed >= 0)
                        .ifPresent(facts::seed);
            case "Iterations" -> iterations = NumberUtils.toInt(value, 1);
            default -> {}
        }
    }

    AclExecution start(String name) {
        results.facts().harness("acl", results.program().orElse("acl"));
        return new AclExecution(results.start(name));
    }

    void end(AclExecution test) {
        anyMeasured |= test.isMeasured();
        Status status = test.apparentStatus();
        if (status != null || anyMeasured) {
            emit(test.verdict(Objects.requireNonNullElse(status, Status.NOT_RUN)));
            return;
        }
        silent.add(test.execution());
        if (test.hasInfo()) {
            hints.put(
                    test.execution(),
                    Objects.toString(test.verdict(Status.NOT_RUN).getMessage(), ""));
        }
    }

    /** Takes a line, and returns whether it is the summary. */
    boolean summarise(String line) {
        Matcher summary = SUMMARY.matcher(line);
        if (!summary.find()) {
            return false;
        }
        results.facts().harness("acl", results.program().orElse("acl"));
        long tests = Long.parseLong(summary.group(1));
        long passed = Long.parseLong(summary.group(2));
        long failed = Long.parseLong(summary.group(4)) + Long.parseLong(summary.group(5));
        long disabled = Long.parseLong(summary.group(6));
        long statedNotRun = tests - passed - Long.parseLong(summary.group(3)) - failed - disabled;
        settleSilent(passed - tally.passed(), statedNotRun - notRun);
        tally.add(Status.DISABLED, disabled);
        results.reconcile(new Totals(tests, passed, failed, null), tally);
        if (statedNotRun > notRun) {
            results.notice(
                    Severity.INCOMPLETE, "the summary leaves %d of %d tests not run".formatted(statedNotRun, tests));
        }
        return true;
    }

    /** Ends a run that has no summary. */
    void finish() {
        settleSilent(-1, anyMeasured ? silent.size() : -1);
    }

    /** They are told apart only if the counts leave one way to do so. */
    private void settleSilent(long passesLeft, long notRunLeft) {
        boolean hintsTell = notRunLeft == hints.size() && passesLeft == silent.size() - hints.size();
        for (Execution test : silent) {
            if (passesLeft == silent.size() || (hintsTell && !hints.containsKey(test))) {
                emit(test.verdict(Status.PASS));
            } else if (notRunLeft == silent.size() || hintsTell) {
                emit(test.verdict(Status.NOT_RUN, hints.get(test)));
            } else {
                emit(test.verdict(
                        Status.INCOMPLETE, "the output hides how it ended; use --log-level=ALL and an instrument"));
            }
        }
        silent.clear();
        hints.clear();
    }

    private void emit(Verdict verdict) {
        tally.add(verdict.getStatus());
        notRun += verdict.getStatus() == Status.NOT_RUN ? 1 : 0;
        results.emit(verdict);
    }
}

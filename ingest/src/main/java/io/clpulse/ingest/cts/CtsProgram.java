package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * One program's output, from its header to its summary.
 *
 * <p>A test stays open until the next one starts, because a failing clFinish can still overturn its verdict. Until the
 * header is seen, a line that ends in dots may be anyone's, so a test counts only once it has a verdict. The same holds
 * under worker threads, where several are open and their lines mix.
 */
final class CtsProgram {
    private static final Pattern START =
            Pattern.compile("(?![A-Z][a-z]+ing\\.)(\\w[\\w+-]{0,200}+(?:\\.[\\w+-]{1,50}+){0,5}+)\\.\\.\\.");
    private static final Pattern GLUED_START = Pattern.compile("(?<![\\w+-])" + START + "$");
    private static final Pattern LATE_FAILURE = Pattern.compile("(?:ERROR: )?cl\\w{1,30} failed: -?\\d+");
    private static final int MOST_CANDIDATES = 256;

    private final Results results;
    private final String prefix;
    private final Tally tally = new Tally();
    private final Map<String, CtsExecution> candidates = new LinkedHashMap<>();
    private final SuiteSkip skip = new SuiteSkip();
    private @Nullable CtsExecution open;
    private @Nullable String errorOutsideTests;
    private boolean begun;
    private boolean parallel;
    private boolean subtestsFailed;
    private boolean ended;

    CtsProgram(Results results, String prefix) {
        this.results = results;
        this.prefix = prefix;
    }

    static boolean isStart(String line) {
        return line.endsWith("...") && START.matcher(line).matches();
    }

    void begin() {
        if (!begun) {
            candidates.clear();
            errorOutsideTests = null;
        }
        begun = true;
    }

    boolean hasBegun() {
        return begun;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean endsOpenTest(String line) {
        return open != null && open.isEndedBy(line);
    }

    boolean isInTest() {
        return open == null ? !ended && !candidates.isEmpty() : !open.hasVerdict();
    }

    long heldFrom() {
        return open == null ? Long.MAX_VALUE : open.heldFrom();
    }

    void read(String line) {
        if (ended || line.isEmpty()) {
            return;
        }
        parallel |= line.startsWith("Spawning worker thread ");
        Optional<CtsSummary> summary = CtsSummary.of(line);
        if (summary.isPresent()
                && (open == null || open.hasVerdict() || summary.get().status() == Status.FAIL)) {
            readSummary(summary.get());
            return;
        }
        skip.read(line);
        if (parallel || !begun) {
            readAmongCandidates(line);
        } else {
            readInOrder(line);
        }
    }

    /** Returns whether it reached its summary. */
    boolean finish(Status fate) {
        close(fate);
        if (!ended) {
            candidates.values().forEach(test -> tally.add(test.end(fate)));
            if (errorOutsideTests != null) {
                results.notice(Severity.FAILURE, errorOutsideTests);
            }
        }
        return ended;
    }

    private void readInOrder(String line) {
        Matcher late = LATE_FAILURE.matcher(line);
        if (open != null && open.hasVerdict() && late.lookingAt()) {
            open.failLate(late.group());
            read(line.substring(late.end()).strip());
        } else if ((open == null || open.hasVerdict()) && isStart(line)) {
            close(Status.INCOMPLETE);
            errorOutsideTests = null;
            open = new CtsExecution(results, prefix, line.substring(0, line.length() - "...".length()));
            open.start();
        } else if (open != null) {
            open.read(line);
        } else {
            noteError(line);
        }
    }

    private void readAmongCandidates(String line) {
        CtsExecution ending = candidates.values().stream()
                .filter(test -> test.isEndedBy(line))
                .max(Comparator.comparingInt(test -> test.name().length()))
                .orElse(null);
        Matcher start = GLUED_START.matcher(line);
        if (ending != null) {
            candidates.remove(ending.name());
            ending.read(line);
            begun = true;
            tally.add(ending.end(Status.INCOMPLETE));
            if (!parallel) {
                candidates.clear();
            }
        } else if (line.endsWith("...") && start.find()) {
            if (candidates.size() == MOST_CANDIDATES) {
                candidates.remove(candidates.keySet().iterator().next());
            }
            candidates.put(start.group(1), new CtsExecution(results, prefix, start.group(1)));
        } else if (parallel) {
            StampLine.launch(line, null, "", results).ifPresent(results::emit);
        } else {
            candidates.values().stream().reduce((earlier, later) -> later).ifPresent(test -> test.quote(line));
        }
        if (parallel && LATE_FAILURE.matcher(line).find() && line.contains("clFinish")) {
            results.notice(Severity.FAILURE, "a test failed after its verdict: " + Excerpt.clip(line));
        }
    }

    private void noteError(String line) {
        if (line.contains("Unable to create testing ")) {
            results.notice(Severity.FAILURE, Excerpt.clip(line));
        } else if (errorOutsideTests == null && line.startsWith("ERROR")) {
            errorOutsideTests = Excerpt.clip(line);
        }
    }

    private void close(Status fate) {
        if (open != null) {
            tally.add(open.end(fate));
            open = null;
        }
    }

    private void readSummary(CtsSummary summary) {
        begun = true;
        close(Status.INCOMPLETE);
        if (summary.ofSubtests()) {
            subtestsFailed = summary.status() == Status.FAIL;
            return;
        }
        ended = true;
        Long counted = summary.counted();
        if (summary.status() == Status.SKIP) {
            results.addTotals(new Totals(counted, null, null, counted));
            results.notice(
                    Severity.WARNING,
                    (prefix.isEmpty() ? "" : StringUtils.chop(prefix) + ": ") + skip.describe(summary));
            return;
        }
        long tests = counted != null ? counted : Math.max(summary.failed(), Math.min(1, tally.passed()));
        if (summary.status() == Status.FAIL && tally.tests() == 0 && errorOutsideTests != null) {
            results.notice(Severity.FAILURE, errorOutsideTests);
        }
        if (subtestsFailed && tally.failed() == 0) {
            results.notice(Severity.FAILURE, "the summary counts failed sub-tests, though no test failed");
        }
        results.reconcile(new Totals(tests, tests - summary.failed(), summary.failed(), null), tally.withoutSkips());
    }
}

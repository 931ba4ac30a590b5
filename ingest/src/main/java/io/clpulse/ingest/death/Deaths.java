package io.clpulse.ingest.death;

import io.clpulse.ingest.death.Telling.Kind;
import io.clpulse.ingest.harness.PayloadWatcher;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Unfinished;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives each telling among the lines of consecutive programs its effect, for any harness.
 *
 * <ul>
 *   <li>In a test, a death is its crash, unless its verdict still comes. A checker's report is that test's.
 *   <li>Between tests, a death fails the run, unless the program goes on.
 *   <li>After a summary, a death fails the run, and so does a status that no failed test explains.
 * </ul>
 *
 * <p>While a reader holds lines back, their tellings wait, and are put in order with its starts and verdicts by offset.
 */
public final class Deaths implements PayloadWatcher {
    private static final int MOST_WAITING = 10_000;
    private static final int MOST_SUSPICIONS = 5;

    /** Heads indented names of tests, as in the output of --gtest_list_tests. */
    private static final Pattern LIST_HEADING =
            Pattern.compile("[\\w/]++\\.(?:  # .*)?|[\\w ]{0,40}[Tt]ests[\\w ]{0,40}:");

    private record Heard(Telling telling, long offset) {}

    private final Results results;
    private final Deque<Heard> waiting = new ArrayDeque<>();
    private final Map<String, Telling> findings = new HashMap<>();
    private @Nullable Prelude prelude = new Prelude();
    private @Nullable String test;
    private @Nullable Telling death;
    private int suspicions;
    private boolean remarked;
    private boolean failedSinceLastTest;
    private boolean listing;
    private boolean stopped;

    public Deaths(Results results) {
        this.results = results;
    }

    /** Takes a line from before the first harness. With no harness, it never has an effect. */
    public void readBeforePrograms(String line) {
        if (prelude != null && !isListedName(line)) {
            prelude.read(line, Tellings.in(line, false));
        }
    }

    /** The words of a test program's death, while no harness has shown itself. */
    public Optional<String> deathBeforePrograms() {
        return Stream.ofNullable(prelude)
                .flatMap(lines -> lines.relevant().stream())
                .filter(telling -> telling.kind() != Kind.REMARK)
                .map(Telling::words)
                .findFirst();
    }

    /** A harness has shown itself. */
    public void endPrelude() {
        if (prelude != null) {
            prelude.relevant().forEach(this::placeOutsideTests);
            prelude = null;
        }
    }

    /** Takes a line that a running program's reader has just read, and the offset from which it holds lines back. */
    public void readInProgram(String line, long heldFrom) {
        Telling telling = Tellings.in(line, false);
        if (telling != null) {
            waiting.add(new Heard(telling, results.line().start()));
        }
        while (!waiting.isEmpty() && (waiting.getFirst().offset() < heldFrom || waiting.size() > MOST_WAITING)) {
            placeInProgram(waiting.remove().telling());
        }
    }

    public void reachSummary() {
        outlive();
        while (!waiting.isEmpty()) {
            placeOutsideTests(waiting.remove().telling());
        }
    }

    /** Takes a line that follows a summary. */
    public void readAfterProgram(String line) {
        Telling telling = isListedName(line) ? null : Tellings.in(line, suspicions <= MOST_SUSPICIONS);
        if (telling != null) {
            placeOutsideTests(telling);
        }
    }

    /** The reader has finished. A death that no test took was outside them. */
    public void end() {
        programEnded();
        while (!waiting.isEmpty()) {
            placeOutsideTests(waiting.remove().telling());
        }
        findings.values().forEach(this::failOutsideTests);
        findings.clear();
        test = null;
    }

    @Override
    public void programStopped() {
        stopped = true;
    }

    @Override
    public void programEnded() {
        catchUp(false);
        stopped = false;
        if (death != null) {
            failOutsideTests(death);
            death = null;
        }
    }

    @Override
    public void beforeEmitting(SpecificRecord payload) {
        if (payload instanceof TestStarted started) {
            catchUp(false);
            outlive();
            remarked &= started.getSubtest() != null;
            test = started.getTest();
            failedSinceLastTest = false;
        } else if (payload instanceof Verdict verdict) {
            catchUp(false);
            amend(verdict);
        } else if (payload instanceof Totals) {
            catchUp(test == null);
        }
    }

    private void catchUp(boolean afterSummary) {
        while (!waiting.isEmpty()
                && waiting.getFirst().offset() <= results.line().start()) {
            Telling telling = waiting.remove().telling();
            if (afterSummary) {
                placeOutsideTests(telling);
            } else {
                placeInProgram(telling);
            }
        }
    }

    private void placeInProgram(Telling telling) {
        Kind kind = telling.kind();
        if (kind == Kind.SUSPICION) {
            return;
        }
        if (kind != Kind.FINDING && kind != Kind.REMARK) {
            death = death == null || (death.kind() == Kind.BAD_STATUS && kind != Kind.BAD_STATUS) ? telling : death;
        } else if (test == null) {
            placeOutsideTests(telling);
        } else if (kind == Kind.FINDING) {
            findings.putIfAbsent(test, telling);
        } else if (!remarked) {
            remarked = true;
            results.notice(reportIn(test, Severity.WARNING, telling));
        }
    }

    private void placeOutsideTests(Telling telling) {
        if (telling.kind() == Kind.REMARK) {
            warn("a checker reported outside any test: ", telling);
        } else if (telling.kind() != Kind.SUSPICION) {
            failOutsideTests(telling);
        } else if (!failedSinceLastTest) {
            warn("this follows the tests, and looks like an error: ", telling);
        }
    }

    /** The program went on, so what died was something that it had started. */
    private void outlive() {
        Telling outlived = death;
        death = null;
        if (outlived != null && test == null) {
            warn("the tests went on after this: ", outlived);
        }
    }

    private void amend(Verdict verdict) {
        String name = verdict.getTest();
        boolean whole = verdict.getSubtest() == null;
        boolean inFlight = name.equals(test);
        Telling finding = whole ? findings.remove(name) : findings.get(name);
        Telling cause = finding != null ? finding : death;
        if (inFlight && (Unfinished.isSuch(verdict) || (!whole && verdict.getStatus() == Status.INCOMPLETE))) {
            if (cause != null) {
                boolean late = cause.kind() == Kind.TIME_UP && !results.isLive();
                Unfinished.explain(verdict, late ? Status.TIMEOUT : Status.CRASH, cause.words());
            }
            death = whole ? null : death;
        } else {
            if (whole && finding != null) {
                blame(verdict, finding);
            }
            boolean alive = !stopped && !Statuses.isUnfinished(verdict.getStatus());
            death = inFlight && alive ? null : death;
        }
        if (whole && inFlight) {
            test = null;
        }
    }

    /** A death test may expect a checker to stop its child. */
    private void blame(Verdict verdict, Telling finding) {
        String name = verdict.getTest();
        if (name.contains("DeathTest") && !finding.words().contains("ThreadSanitizer")) {
            results.notice(reportIn(name, Severity.WARNING, finding));
        } else if (results.isLive()) {
            results.hearsay(reportIn(name, Severity.FAILURE, finding));
        } else {
            boolean failed = Statuses.isUnexpectedFailure(verdict.getStatus());
            verdict.setMessage(
                    finding.words() + (failed && verdict.getMessage() != null ? "\n" + verdict.getMessage() : ""));
            verdict.setStatus(failed ? verdict.getStatus() : Status.FAIL);
            results.notice(reportIn(name, Severity.WARNING, finding));
        }
    }

    /** One death is told many times over, by the runtime, the shell, make and the job. The first says most. */
    private void failOutsideTests(Telling telling) {
        if (failedSinceLastTest || (telling.kind() == Kind.BAD_STATUS && results.explainsBadStatus())) {
            return;
        }
        failedSinceLastTest = true;
        String lead =
                switch (telling.kind()) {
                    case BAD_STATUS -> "a step failed, though no test did: ";
                    case UNLOADED, UNKNOWN_COMMAND -> "a program could not start: ";
                    case TIME_UP -> "a program ran out of time outside any test: ";
                    case FINDING -> "a checker found an error outside any test: ";
                    default -> "a program died outside any test: ";
                };
        results.hearsay(Payloads.notice(Severity.FAILURE, lead + telling.words()));
    }

    private void warn(String lead, Telling telling) {
        if (suspicions < MOST_SUSPICIONS) {
            results.notice(Severity.WARNING, lead + telling.words());
        } else if (suspicions == MOST_SUSPICIONS) {
            results.notice(Severity.INFO, "further lines that look like errors are left out");
        }
        suspicions = Math.min(suspicions, MOST_SUSPICIONS) + 1;
    }

    private boolean isListedName(String line) {
        if (listing && line.startsWith("  ") && line.indexOf(' ', 2) < 0) {
            return true;
        }
        listing = (listing && line.startsWith("  "))
                || ((line.endsWith(".") || line.endsWith(":") || line.contains(".  # "))
                        && LIST_HEADING.matcher(line).matches());
        return false;
    }

    private static Notice reportIn(String test, Severity severity, Telling telling) {
        return new Notice(severity, "a checker reported in %s: %s".formatted(test, telling.words()), test, null);
    }
}

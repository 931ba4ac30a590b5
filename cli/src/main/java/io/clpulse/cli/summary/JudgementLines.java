package io.clpulse.cli.summary;

import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.expectations.ExpectationLines;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Mark;
import io.clpulse.schemas.avro.Reason;
import io.clpulse.schemas.avro.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The summary's lines about what history made of a run. */
public final class JudgementLines {
    private static final int MOST_FINDINGS = 10;
    private static final int MOST_NEW_FAILURES = 20;
    /** Of each kind, new and excused. */
    private static final int MARKS_IN_A_RECEIPT = 100;

    private JudgementLines() {}

    static List<String> findings(Receipt receipt) {
        List<String> lines =
                new ArrayList<>(receipt.findings().stream().limit(MOST_FINDINGS).toList());
        if (receipt.findings().size() > MOST_FINDINGS) {
            lines.add("and more: see 'clpulse alerts'");
        }
        if (receipt.newSkips() > 0) {
            lines.add(TerminalText.count(receipt.newSkips(), "new skip") + ": see 'clpulse diff'");
        }
        return lines;
    }

    /** Those that no finding spells out. */
    public static List<String> fallbacks(Receipt receipt) {
        Receipt.Fallbacks fallback = receipt.fallback();
        if (fallback == null) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(fallback.lines());
        lines.removeAll(receipt.findings());
        if (fallback.tests() > fallback.lines().size()) {
            lines.add(
                    "and %d more".formatted(fallback.tests() - fallback.lines().size()));
        }
        if (fallback.known() > 0) {
            lines.add("Still without kernels, as in an earlier build: %s. See 'clpulse alerts'."
                    .formatted(TerminalText.count(fallback.known(), "test")));
        }
        return lines;
    }

    static List<String> notExcused(Receipt receipt) {
        List<MarkedFailure> failures =
                marks(receipt).filter(failure -> failure.mark() == Mark.NEW).toList();
        List<String> lines = new ArrayList<>(failures.stream()
                .limit(MOST_NEW_FAILURES)
                .map(JudgementLines::line)
                .toList());
        if (failures.size() > MOST_NEW_FAILURES) {
            lines.add("and %s%d more: see 'clpulse report'"
                    .formatted(
                            failures.size() < MARKS_IN_A_RECEIPT ? "" : "at least ",
                            failures.size() - MOST_NEW_FAILURES));
        }
        return lines;
    }

    static List<String> excused(Receipt receipt) {
        List<String> lines = new ArrayList<>(marks(receipt)
                .filter(failure -> failure.mark() != Mark.NEW)
                .map(JudgementLines::line)
                .toList());
        TestLines.addRest(receipt.excused() - lines.size(), lines);
        return lines;
    }

    public static List<String> notes(Receipt receipt) {
        return receipt.predatesMarks()
                ? List.of("Judged by clpulse 0.1.0, which excuses a failure by its name alone.")
                : receipt.notes();
    }

    /**
     * The lines of a baseline that expects the failures of programs in which nothing passed, and the tests that the run
     * never got to. Anything else among them is a comment, so that all of it can be pasted.
     */
    static List<String> baseline(Receipt receipt, @Nullable RunAggregate run) {
        Map<String, String> statuses = new LinkedHashMap<>();
        marks(receipt)
                .filter(failure -> failure.reason() == Reason.NOTHING_PASSED)
                .forEach(failure -> list(failure.test(), failure.subtest(), failure.status(), statuses));
        if (statuses.isEmpty()) {
            return List.of();
        }
        if (run != null) {
            run.tests()
                    .filter(test -> Statuses.isUnfinished(test.getStatus()))
                    .forEach(test -> list(test.getTest(), test.getSubtest(), test.getStatus(), statuses));
        }
        List<String> lines = new ArrayList<>(statuses.entrySet().stream()
                .limit(MARKS_IN_A_RECEIPT)
                .map(entry -> entry.getKey() + "," + entry.getValue())
                .toList());
        if (statuses.size() > MARKS_IN_A_RECEIPT
                || marks(receipt).filter(failure -> failure.mark() == Mark.NEW).count() >= MARKS_IN_A_RECEIPT) {
            lines.add("# These are the first. A run with them in its baseline lists the next.");
        }
        return lines;
    }

    private static void list(String test, @Nullable String subtest, Status status, Map<String, String> statuses) {
        statuses.putIfAbsent(ExpectationLines.name(test, subtest), ExpectationLines.status(status, null));
    }

    private static Stream<MarkedFailure> marks(Receipt receipt) {
        return Stream.ofNullable(receipt.marks()).flatMap(List::stream);
    }

    private static String line(MarkedFailure failure) {
        return "%s %s: %s"
                .formatted(
                        Names.of(failure.status()),
                        TestLines.name(failure.test(), failure.subtest()),
                        failure.explanation());
    }
}

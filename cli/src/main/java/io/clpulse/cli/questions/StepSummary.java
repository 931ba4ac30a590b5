package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;
import static io.clpulse.cli.terminal.TerminalText.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import io.clpulse.cli.questions.document.Document;
import io.clpulse.cli.questions.document.Markdown;
import io.clpulse.query.questions.FailureGroup;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.RunDetails;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** A command's runs as Markdown for a CI job's page: its ruling, then what each run's report says went wrong. */
public final class StepSummary {
    private static final int MOST_RUNS = 30;
    private static final int MOST_GROUPS = 200;
    private static final int PROBLEM_LINES = 12;

    /** The most items in any one list. Each is tried until the text fits. */
    private static final List<Integer> LIST_LENGTHS = List.of(1000, 200, 50, 10, 3, 1, 0);

    private final List<RunDetails> runs;
    private final List<Described> described;
    private final Ruling ruling;

    private record Described(RunDetails details, Found<FailureGroup> failures, Found<FailureGroup> unfinished) {}

    public StepSummary(List<? extends RunResults> results, Ruling ruling) {
        List<? extends RunResults> worstFirst = results.stream()
                .sorted(comparing(run -> ruling.accepts(run.details())))
                .toList();
        this.ruling = ruling;
        this.runs = worstFirst.stream().map(RunResults::details).toList();
        this.described = worstFirst.stream()
                .limit(MOST_RUNS)
                .map(run -> new Described(run.details(), run.failures(MOST_GROUPS), run.unfinished(MOST_GROUPS)))
                .toList();
    }

    /** The fullest text of at most this size, else the shortest. */
    public String markdown(long mostBytes) {
        String markdown = "";
        for (int length : LIST_LENGTHS) {
            StringWriter text = new StringWriter();
            Markdown.print(document(length), new PrintWriter(text));
            markdown = text.toString();
            if (markdown.getBytes(UTF_8).length <= mostBytes) {
                break;
            }
        }
        return markdown;
    }

    private Document document(int length) {
        Document document = new Document();
        if (ruling.gate() != null || !ruling.problems().isEmpty() || runs.size() != 1 || length == 0) {
            document.heading(1, headline());
            ruling.problems().forEach(problem -> document.excerpt(problem, PROBLEM_LINES));
        }
        if (runs.size() > 1) {
            document.table(
                    List.of("outcome", "suite", "device", "verdicts", "regressions"),
                    runs.stream().limit(length).map(StepSummary::cells).toList());
        }
        described.stream().limit(length).forEach(run -> add(document, run, length));
        int left = runs.size() - Math.min(described.size(), length);
        if (left > 0) {
            document.paragraph("There is no room here to describe " + count(left, "run") + ".");
        }
        return document;
    }

    private String headline() {
        if (ruling.gate() != null) {
            return ruling.gate();
        }
        if (!ruling.problems().isEmpty()) {
            return "The command failed";
        }
        long red = runs.stream().filter(run -> !ruling.accepts(run)).count();
        return red == 0
                ? "Passed: " + count(runs.size(), "run")
                : "Failed: %d of %s did not pass".formatted(red, count(runs.size(), "run"));
    }

    private static List<String> cells(RunDetails details) {
        return row(
                details.run().outcome(),
                details.run().suite(),
                details.run().device(),
                ReportDocument.counts(details.testCounts()),
                details.regressions());
    }

    private static void add(Document document, Described run, int length) {
        ReportDocument.addHead(document, run.details());
        ReportDocument.addNews(document, run.details(), Integer.MAX_VALUE);
        addGroups(document, "Failures", run.failures(), length);
        addGroups(document, "Unfinished", run.unfinished(), length);
    }

    private static void addGroups(Document document, String heading, Found<FailureGroup> groups, int length) {
        List<FailureGroup> first = groups.listed().stream().limit(length).toList();
        GroupsView.addTo(document, heading, new Found<>(first, first.size()), length);
        if (groups.total() > first.size()) {
            document.paragraph(
                    "And " + count(groups.total() - first.size(), "more group") + ", which clpulse report lists.");
        }
    }
}

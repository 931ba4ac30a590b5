package io.clpulse.cli.questions.document;

import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.Document.Block;
import io.clpulse.cli.questions.document.Document.Excerpt;
import io.clpulse.cli.questions.document.Document.Facts;
import io.clpulse.cli.questions.document.Document.Grid;
import io.clpulse.cli.questions.document.Document.Heading;
import io.clpulse.cli.questions.document.Document.Paragraph;
import io.clpulse.cli.terminal.TerminalText;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes a document as GitHub's Markdown. Anything but plain words goes in a code span, because a backslash would not
 * stop a forge from making a mention, a link or an emoji of it.
 */
public final class Markdown {
    private static final Pattern PLAIN_WORD =
            Pattern.compile("(?i)(?!.*www\\.)\\(?[-+]?[\\p{L}\\p{N}]++([-_./:'()]?[\\p{L}\\p{N}]++)*+%?\\)?[,.;:]?");
    private static final Pattern BACKTICKS = Pattern.compile("`+");

    private Markdown() {}

    public static void print(Document document, PrintWriter out) {
        String separator = "";
        for (Block block : document.blocks()) {
            out.print(separator);
            separator = "\n";
            if (block instanceof Heading heading) {
                out.println("#".repeat(heading.level()) + " " + prose(heading.text()));
            } else if (block instanceof Paragraph paragraph) {
                out.println(prose(paragraph.text()));
            } else if (block instanceof Excerpt excerpt) {
                String text = excerpt.lines().stream().map(TerminalText::safe).collect(joining("\n"));
                String fence = fence(text, 3);
                out.println(fence + "\n" + text + "\n" + fence);
            } else if (block instanceof Facts facts) {
                facts.values().forEach((name, value) -> out.println("- **" + name + ":** " + value(value)));
            } else if (block instanceof Grid grid) {
                out.println(row(grid.columns()));
                out.println(IntStream.range(0, grid.columns().size())
                        .mapToObj(column -> grid.isNumeric(column) ? "--:" : "---")
                        .collect(joining("|", "|", "|")));
                grid.rows().forEach(row -> out.println(row(row)));
            }
        }
    }

    private static String row(List<String> cells) {
        return cells.stream().map(cell -> value(cell).replace("|", "\\|")).collect(joining(" | ", "| ", " |"));
    }

    private static String prose(String text) {
        return Arrays.stream(TerminalText.safe(text).strip().split(" +"))
                .map(Markdown::value)
                .collect(joining(" "));
    }

    private static String value(String text) {
        String line = TerminalText.safe(text).strip();
        if (line.isEmpty() || Arrays.stream(line.split(" ", -1)).allMatch(PLAIN_WORD.asMatchPredicate())) {
            return line;
        }
        String fence = fence(line, 1);
        String padding = fence.length() > 1 ? " " : "";
        return fence + padding + line + padding + fence;
    }

    private static String fence(String text, int shortest) {
        int longest = BACKTICKS
                .matcher(text)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        return "`".repeat(Math.max(shortest, longest + 1));
    }
}

package io.clpulse.cli.questions.document;

import static io.clpulse.cli.terminal.TerminalText.safe;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.clpulse.cli.questions.document.Document.Block;
import io.clpulse.cli.questions.document.Document.Excerpt;
import io.clpulse.cli.questions.document.Document.Facts;
import io.clpulse.cli.questions.document.Document.Grid;
import io.clpulse.cli.questions.document.Document.Heading;
import io.clpulse.cli.questions.document.Document.Paragraph;
import io.clpulse.cli.terminal.TerminalText;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a document as one HTML file that loads nothing and runs no script. */
public final class Html {
    private static final Set<String> GOOD = Set.of("pass", "Passed", "fixed", "faster");
    private static final Set<String> BAD =
            Set.of("fail", "crash", "timeout", "unexpected_pass", "Failed", "failure", "new", "new_failure");
    private static final Set<String> DOUBTFUL =
            Set.of("incomplete", "not_run", "Incomplete", "Running", "flaky", "warning");
    private static final Set<String> STATUS_COLUMNS =
            Set.of("status", "severity", "history", "kind", "before", "after");

    private Html() {}

    public static void print(Document document, PrintWriter out) {
        out.print("<!doctype html>\n<html lang=\"en\">\n<head>\n" + resource("head.html"));
        out.print("<style>\n" + resource("report.css") + "</style>\n");
        XmlWriter html = new XmlWriter(out);
        String title = document.blocks().get(0) instanceof Heading heading ? heading.text() : "clpulse";
        html.open("title").text(safe(title)).end().newline().flush();
        out.print("</head>\n<body>\n");
        document.blocks().forEach(block -> write(block, html));
        html.flush();
        out.print("</body>\n</html>\n");
    }

    private static void write(Block block, XmlWriter html) {
        if (block instanceof Heading heading) {
            html.open("h" + heading.level())
                    .attribute(
                            "class", heading.level() == 1 ? tone(heading.text().split(":", 2)[0]) : null)
                    .text(safe(heading.text()));
        } else if (block instanceof Paragraph paragraph) {
            html.open("p").text(safe(paragraph.text()));
        } else if (block instanceof Excerpt excerpt) {
            html.open("pre")
                    .text(excerpt.lines().stream().map(TerminalText::safe).collect(joining("\n")));
        } else if (block instanceof Facts facts) {
            html.open("dl");
            facts.values()
                    .forEach((name, value) -> html.open("dt")
                            .text(name)
                            .end()
                            .open("dd")
                            .text(safe(value))
                            .end()
                            .newline());
        } else if (block instanceof Grid grid) {
            html.open("div").attribute("class", "scrolls");
            table(grid, html);
        }
        html.end().newline();
    }

    private static void table(Grid grid, XmlWriter html) {
        List<Boolean> numeric = IntStream.range(0, grid.columns().size())
                .mapToObj(grid::isNumeric)
                .toList();
        html.open("table").open("tr");
        for (int column = 0; column < numeric.size(); column++) {
            html.open("th")
                    .attribute("class", numeric.get(column) ? "number" : null)
                    .text(grid.columns().get(column))
                    .end();
        }
        html.end().newline();
        for (List<String> row : grid.rows()) {
            html.open("tr");
            for (int column = 0; column < numeric.size(); column++) {
                String tone = STATUS_COLUMNS.contains(grid.columns().get(column)) ? tone(row.get(column)) : null;
                html.open("td")
                        .attribute("class", numeric.get(column) ? "number" : tone)
                        .text(safe(row.get(column)))
                        .end();
            }
            html.end().newline();
        }
        html.end();
    }

    private static @Nullable String tone(String word) {
        if (BAD.contains(word)) {
            return "bad";
        }
        return GOOD.contains(word) ? "good" : DOUBTFUL.contains(word) ? "doubtful" : null;
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

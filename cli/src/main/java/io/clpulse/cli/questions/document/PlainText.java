package io.clpulse.cli.questions.document;

import static io.clpulse.cli.terminal.TerminalText.safe;

import io.clpulse.cli.questions.document.Document.Block;
import io.clpulse.cli.questions.document.Document.Excerpt;
import io.clpulse.cli.questions.document.Document.Facts;
import io.clpulse.cli.questions.document.Document.Grid;
import io.clpulse.cli.questions.document.Document.Heading;
import io.clpulse.cli.questions.document.Document.Paragraph;
import io.clpulse.cli.terminal.AlignedTable;
import io.clpulse.schemas.Table;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays a document out for a terminal: what is under a heading is indented. */
public final class PlainText {
    private PlainText() {}

    public static void print(Document document, PrintWriter out) {
        String indent = "";
        Block previous = null;
        for (Block block : document.blocks()) {
            if (previous != null
                    && !(previous instanceof Heading)
                    && (block instanceof Heading || block instanceof Grid)) {
                out.println();
            }
            previous = block;
            if (block instanceof Heading heading) {
                out.println("  ".repeat(Math.max(0, heading.level() - 2)) + safe(heading.text()));
                indent = "  ".repeat(Math.max(1, heading.level() - 1));
            } else {
                print(block, indent, out);
            }
        }
    }

    private static void print(Block block, String indent, PrintWriter out) {
        if (block instanceof Paragraph paragraph) {
            out.println(indent + safe(paragraph.text()));
        } else if (block instanceof Excerpt excerpt) {
            excerpt.lines().forEach(line -> out.println((indent + "| " + safe(line)).stripTrailing()));
        } else if (block instanceof Facts facts) {
            int width = facts.values().keySet().stream()
                            .mapToInt(String::length)
                            .max()
                            .orElse(0)
                    + 2;
            facts.values()
                    .forEach((name, value) ->
                            out.println(indent + name + " ".repeat(width - name.length()) + safe(value)));
        } else if (block instanceof Grid grid) {
            AlignedTable.print(withQuantitiesToTheRight(grid), indent, out);
        }
    }

    private static Table withQuantitiesToTheRight(Grid grid) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        grid.rows().forEach(row -> rows.add(new ArrayList<>(row)));
        for (int index = 0; index < grid.columns().size(); index++) {
            int column = index;
            if (grid.isNumeric(column)) {
                int widest = grid.rows().stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0);
                String format =
                        "%" + Math.max(widest, grid.columns().get(column).length()) + "s";
                rows.forEach(row -> row.set(column, format.formatted(row.get(column))));
            }
        }
        return new Table(grid.columns(), rows);
    }
}

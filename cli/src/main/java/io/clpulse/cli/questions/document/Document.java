package io.clpulse.cli.questions.document;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An answer for a person to read, before it is laid out for a terminal, as Markdown or as HTML. All of it is plain text. */
public final class Document {
    private final List<Block> blocks = new ArrayList<>();

    sealed interface Block {}

    /** Level 1 is the title. */
    record Heading(int level, String text) implements Block {}

    record Paragraph(String text) implements Block {}

    /** Text whose lines and spaces matter, such as a failure's message. */
    record Excerpt(List<String> lines) implements Block {}

    record Facts(Map<String, String> values) implements Block {}

    record Grid(List<String> columns, List<List<String>> rows) implements Block {
        private static final Pattern QUANTITY = Pattern.compile("|[-+]?\\d[\\d.]*(%| ns| us| ms| s)?");

        boolean isNumeric(int column) {
            return rows.stream()
                    .allMatch(row -> QUANTITY.matcher(row.get(column)).matches());
        }
    }

    /** One row of a table. Null is an empty cell. */
    public static List<String> row(@Nullable Object... cells) {
        return Arrays.stream(cells).map(cell -> Objects.toString(cell, "")).toList();
    }

    public void heading(int level, String text) {
        blocks.add(new Heading(level, text));
    }

    public void paragraph(String text) {
        blocks.add(new Paragraph(text));
    }

    public void excerpt(String text, int mostLines) {
        List<String> lines =
                new ArrayList<>(text.strip().lines().limit(mostLines + 1L).toList());
        if (lines.size() > mostLines) {
            lines.set(mostLines, "...");
        }
        if (!lines.isEmpty()) {
            blocks.add(new Excerpt(lines));
        }
    }

    /** In the map's order. */
    public void facts(Map<String, String> values) {
        blocks.add(new Facts(values));
    }

    /** Leaves out the columns that are empty in every row, and a table with no rows. */
    public void table(List<String> columns, List<List<String>> rows) {
        List<Integer> used = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            int column = index;
            if (rows.stream().anyMatch(row -> !row.get(column).isEmpty())) {
                used.add(column);
            }
        }
        if (!used.isEmpty()) {
            blocks.add(new Grid(
                    used.stream().map(columns::get).toList(),
                    rows.stream()
                            .map(row -> used.stream().map(row::get).toList())
                            .toList()));
        }
    }

    List<Block> blocks() {
        return blocks;
    }
}

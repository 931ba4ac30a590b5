package io.clpulse.cli.terminal;

import io.clpulse.schemas.Table;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** A table in columns, with numbers to the right. Nothing is cut: a very long cell pushes the rest of its row along. */
public final class AlignedTable {
    private static final int WIDEST_PADDING = 80;

    private AlignedTable() {}

    public static void print(Table table, String indent, PrintWriter out) {
        List<List<String>> lines = new ArrayList<>();
        lines.add(table.columns().stream().map(TerminalText::safe).toList());
        table.rows()
                .forEach(row -> lines.add(row.stream()
                        .map(TableFormat::text)
                        .map(TerminalText::safe)
                        .toList()));
        int[] widths = new int[table.columns().size()];
        boolean[] numeric = new boolean[widths.length];
        for (int index = 0; index < widths.length; index++) {
            int column = index;
            int widest = lines.stream()
                    .mapToInt(line -> line.get(column).length())
                    .max()
                    .orElse(0);
            widths[column] = Math.min(WIDEST_PADDING, widest);
            numeric[column] = table.rows().stream().anyMatch(row -> row.get(column) instanceof Number);
        }
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder(indent);
            for (int column = 0; column < widths.length; column++) {
                String cell = line.get(column);
                String padding = " ".repeat(Math.max(0, widths[column] - cell.length()));
                text.append(numeric[column] ? padding + cell : cell + padding).append("  ");
            }
            out.println(text.toString().stripTrailing());
        }
    }
}

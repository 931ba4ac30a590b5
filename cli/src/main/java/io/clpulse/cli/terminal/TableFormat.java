package io.clpulse.cli.terminal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.schemas.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** The ways to print a table. */
public enum TableFormat {
    TABLE,
    JSON,
    CSV;

    /** What a spreadsheet would take for the start of a formula. */
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]|[\t\r]");

    public void print(Table table, PrintWriter out) {
        try {
            switch (this) {
                case TABLE -> AlignedTable.print(table, "", out);
                case JSON -> printJson(table, out);
                case CSV -> printCsv(table, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }

    static String text(@Nullable Object cell) {
        if (cell instanceof List || cell instanceof Map) {
            try {
                return Json.MAPPER.writeValueAsString(cell);
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (cell instanceof Double number
                && Double.isFinite(number)
                && Math.abs(number) < 1e18
                && Math.abs(number) >= 1e-6) {
            return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        return cell == null ? "" : cell.toString();
    }

    private static void printJson(Table table, PrintWriter out) throws IOException {
        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, table.objects());
        out.println();
    }

    private static void printCsv(Table table, PrintWriter out) throws IOException {
        CSVFormat csv = CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
        csv.printRecord(out, table.columns().stream().map(TableFormat::inert).toArray());
        for (List<@Nullable Object> row : table.rows()) {
            csv.printRecord(out, row.stream().map(TableFormat::inert).toArray());
        }
    }

    private static @Nullable String inert(@Nullable Object cell) {
        if (cell instanceof String text && FORMULA.matcher(text).lookingAt()) {
            return "'" + text;
        }
        return cell == null ? null : text(cell);
    }

    /** Loaded only when it is needed. */
    private static final class Json {
        static final ObjectMapper MAPPER = new ObjectMapper().disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    }
}

package io.clpulse.cli.terminal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.clpulse.schemas.Table;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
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
            RowPrinter printer = start(table.columns(), out);
            for (List<@Nullable Object> row : table.rows()) {
                printer.print(row);
            }
            printer.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }

    public RowPrinter start(List<String> columns, PrintWriter out) throws IOException {
        return switch (this) {
            case TABLE -> new Pages(columns, out);
            case JSON -> new Json(columns, out);
            case CSV -> new Csv(columns, out);
        };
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

    private static @Nullable String inert(@Nullable Object cell) {
        if (cell instanceof String text && FORMULA.matcher(text).lookingAt()) {
            return "'" + text;
        }
        return cell == null ? null : text(cell);
    }

    /** Columns are aligned, and named again, every so many rows. */
    private static final class Pages implements RowPrinter {
        private static final int PAGE_ROWS = 10_000;

        private final List<String> columns;
        private final PrintWriter out;
        private final List<List<@Nullable Object>> page = new ArrayList<>();

        Pages(List<String> columns, PrintWriter out) {
            this.columns = columns;
            this.out = out;
        }

        @Override
        public void print(List<@Nullable Object> row) {
            if (page.size() == PAGE_ROWS) {
                finish();
            }
            page.add(row);
        }

        @Override
        public void finish() {
            AlignedTable.print(new Table(columns, page), "", out);
            page.clear();
        }
    }

    private static final class Json implements RowPrinter {
        static final ObjectMapper MAPPER = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);

        private final List<String> columns;
        private final JsonGenerator json;

        Json(List<String> columns, PrintWriter out) throws IOException {
            this.columns = columns;
            this.json = MAPPER.createGenerator(out).useDefaultPrettyPrinter();
            json.writeStartArray();
        }

        @Override
        public void print(List<@Nullable Object> row) throws IOException {
            json.writeStartObject();
            for (int column = 0; column < columns.size(); column++) {
                json.writeObjectField(columns.get(column), row.get(column));
            }
            json.writeEndObject();
        }

        @Override
        public void finish() throws IOException {
            json.writeEndArray();
            json.writeRaw('\n');
            json.flush();
        }
    }

    private static final class Csv implements RowPrinter {
        private final CSVFormat csv =
                CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
        private final PrintWriter out;

        Csv(List<String> columns, PrintWriter out) throws IOException {
            this.out = out;
            csv.printRecord(out, columns.stream().map(TableFormat::inert).toArray());
        }

        @Override
        public void print(List<@Nullable Object> row) throws IOException {
            csv.printRecord(out, row.stream().map(TableFormat::inert).toArray());
        }

        @Override
        public void finish() {
            out.flush();
        }
    }
}

package io.clpulse.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.cli.terminal.OutputFile;
import io.clpulse.cli.terminal.RowPrinter;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.Database;
import io.clpulse.storage.QueryException;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** SQL that the user wrote, so that a mistake in it is wrong usage. */
record UserQuery(Sql sql) {
    private static final int MAX_BYTES = 1 << 20;

    /** The argument is the query, or {@code -} for standard input. */
    static UserQuery of(String argument) {
        String text = argument.equals("-") ? readStandardInput() : argument;
        if (text.isBlank()) {
            throw new InputException("the query is empty. Try: clpulse sql 'SHOW TABLES'");
        }
        return new UserQuery(Sql.of(text));
    }

    void print(DataFolder folder, TableFormat format, PrintWriter out) throws IOException {
        Printing printing = new Printing(format, out);
        try (Database database = Database.open(ArchiveSites.of(folder))) {
            database.stream(sql, printing::start, printing::print);
        } catch (QueryException e) {
            throw explained(e);
        } catch (UncheckedIOException e) {
            throw new IOException(e);
        }
        printing.finish();
    }

    void copyToParquet(DataFolder folder, Path file) {
        try (Database database = Database.open(ArchiveSites.of(folder))) {
            database.copyToParquet(sql, file);
        } catch (QueryException e) {
            throw explained(e);
        }
    }

    private static RuntimeException explained(QueryException failure) {
        return failure.blamesQuery()
                ? new InputException(
                        failure.getMessage()
                                + " ('SHOW TABLES' lists the views, and 'DESCRIBE runs' a view's columns.)",
                        failure)
                : failure;
    }

    private static String readStandardInput() {
        byte[] bytes;
        try {
            bytes = BOMInputStream.builder().setInputStream(System.in).get().readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new InputException("cannot read the query from standard input: " + Problems.reason(e), e);
        }
        if (bytes.length > MAX_BYTES) {
            throw new InputException("the query is longer than 1 MiB. Let it read its data from a file instead.");
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\0') >= 0 || text.indexOf('\uFFFD') >= 0) {
            throw new InputException("the query is not UTF-8 text. Save it as UTF-8.");
        }
        return text;
    }

    private static final class Printing {
        private static final int ROWS_BETWEEN_CHECKS = 10_000;

        private final TableFormat format;
        private final PrintWriter out;
        private @Nullable RowPrinter printer;
        private long rows;

        Printing(TableFormat format, PrintWriter out) {
            this.format = format;
            this.out = out;
        }

        void start(List<String> columns) {
            try {
                printer = format.start(columns, out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void print(Row row) {
            try {
                if (printer != null) {
                    printer.print(row.cells());
                }
                if (++rows % ROWS_BETWEEN_CHECKS == 0) {
                    OutputFile.requireWritten(out);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** A statement such as COPY has no answer, and prints nothing. */
        void finish() throws IOException {
            if (printer != null) {
                printer.finish();
            }
        }
    }
}

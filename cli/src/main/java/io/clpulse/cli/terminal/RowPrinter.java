package io.clpulse.cli.terminal;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a table row by row, so that it need not fit in memory. */
public interface RowPrinter {
    void print(List<@Nullable Object> row) throws IOException;

    /** Ends the table. Output that lacks this call is visibly cut short where the format allows. */
    void finish() throws IOException;
}

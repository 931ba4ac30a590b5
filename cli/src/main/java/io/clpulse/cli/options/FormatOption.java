package io.clpulse.cli.options;

import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.Table;
import picocli.CommandLine.Option;

public final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), json or csv.")
    TableFormat format = TableFormat.TABLE;

    public TableFormat format() {
        return format;
    }

    /** Prints to standard output. */
    public void print(Table table) {
        format.print(table, Terminal.out());
    }
}

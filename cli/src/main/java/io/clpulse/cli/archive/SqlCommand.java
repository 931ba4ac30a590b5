package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.OutputFile;
import io.clpulse.storage.Database;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Run DuckDB SQL over the archive.",
        footer = {"", "'SHOW TABLES' lists the views, and 'DESCRIBE launches' the columns of one."})
public final class SqlCommand implements Callable<Integer> {
    @Parameters(paramLabel = "QUERY", description = "The query, or - to read it from standard input.")
    String query = "";

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        UserQuery parsed = UserQuery.of(query);
        try (Database database = Database.open(data.folder().archive())) {
            OutputFile.writeText(null, out -> parsed.print(database, format.format(), out));
        }
        return ExitStatus.OK;
    }
}

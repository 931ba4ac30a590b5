package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.options.ServerChoice;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.OutputFile;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        description = "Run DuckDB SQL over the local archive.",
        footer = {"", "'SHOW TABLES' lists the views, and 'DESCRIBE launches' the columns of one."})
public final class SqlCommand implements Callable<Integer> {
    @Parameters(paramLabel = "QUERY", description = "The query, or - to read it from standard input.")
    String query = "";

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Option(names = "--server", hidden = true, paramLabel = "URL", description = "Refused: sql stays local.")
    @Nullable
    String server;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() {
        ServerChoice.requireLocal(spec, server, "sql");
        UserQuery parsed = UserQuery.of(query);
        OutputFile.writeText(null, out -> parsed.print(data.folder(), format.format(), out));
        return ExitStatus.OK;
    }
}

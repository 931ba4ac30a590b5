package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.OutputFile;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.trace.TraceWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write a run as a Perfetto trace, or a query as CSV or Parquet.")
public final class ExportCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "RUN",
            description = "The run to write as a trace: its id, a part of it, or latest (the default).")
    @Nullable
    String run;

    @Option(
            names = "--sql",
            paramLabel = "QUERY",
            description = "Write this query's answer instead; - reads it from standard input.")
    @Nullable
    String query;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description =
                    "Ends in .json for a trace, and in .csv or .parquet for a query. Default: the trace or CSV goes to standard output.")
    @Nullable
    Path out;

    @Mixin
    DataOptions data = new DataOptions();

    @Override
    public Integer call() {
        if (run != null && query != null) {
            throw new InputException(
                    "name a run or give --sql, not both. A query can select a run with WHERE run_id = ...");
        }
        try (Database database = Database.open(data.folder().archive())) {
            if (query == null) {
                exportTrace(database);
            } else {
                exportAnswer(database, UserQuery.of(query));
            }
        }
        return ExitStatus.OK;
    }

    private void exportTrace(Database database) {
        if (out != null && !endsIn(out, ".json")) {
            throw new InputException(
                    "a trace goes to a .json file, not " + out + ". For CSV or Parquet, give a query with --sql.");
        }
        String runId = new ArchiveQuestions(database)
                .findRun(run == null ? "latest" : run, Scope.ALL)
                .runId();
        OutputFile.writeText(out, text -> TraceWriter.write(database, runId, text));
    }

    private void exportAnswer(Database database, UserQuery parsed) {
        if (out == null || endsIn(out, ".csv")) {
            OutputFile.writeText(out, text -> parsed.print(database, TableFormat.CSV, text));
        } else if (endsIn(out, ".parquet")) {
            OutputFile.writeFile(out, draft -> parsed.copyToParquet(database, draft));
        } else {
            throw new InputException("cannot tell the format of " + out + ". End its name in .csv or .parquet.");
        }
    }

    private static boolean endsIn(Path file, String extension) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }
}

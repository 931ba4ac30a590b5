package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Database;
import io.clpulse.storage.Sql;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "List runs, newest first.")
public final class RunsCommand implements Callable<Integer> {
    private static final int SCREENFUL = 30;

    @Option(names = "--suite", paramLabel = "NAME", description = "Only runs of this suite.")
    @Nullable
    String suite;

    @Option(names = "--device", paramLabel = "NAME", description = "Only runs on this device.")
    @Nullable
    String device;

    @Option(names = "--job", paramLabel = "NAME", description = "Only runs of this job.")
    @Nullable
    String job;

    @Option(names = "--revision", paramLabel = "TEXT", description = "Only runs of this revision.")
    @Nullable
    String revision;

    @Option(names = "--branch", paramLabel = "NAME", description = "Only runs labelled with this branch.")
    @Nullable
    String branch;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "Only running, passed, failed or incomplete runs.")
    @Nullable
    Outcome outcome;

    @Option(names = "--limit", paramLabel = "N", description = "At most this many. Default: 30 in a table, else all.")
    @Nullable
    Integer limit;

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        boolean forPerson = format.format() == TableFormat.TABLE;
        int shown = limit != null ? limit : forPerson ? SCREENFUL : Integer.MAX_VALUE;
        if (shown < 1) {
            throw new InputException("--limit must be at least 1.");
        }
        Table found;
        try (Database database = Database.open(data.folder().archive())) {
            Sql sql = Sql.load(RunsCommand.class, "runs.sql");
            found = database.query(sql, suite, device, job, revision, branch, outcome, shown + 1L);
        }
        Table runs =
                new Table(found.columns(), found.rows().stream().limit(shown).toList());
        if (forPerson && runs.rows().isEmpty()) {
            Terminal.note("No run matches. Check the filters and --data, or add one with clpulse run, exec or ingest.");
            return ExitStatus.OK;
        }
        format.print(forPerson ? withoutEmptyColumns(runs) : runs);
        if (limit == null && found.rows().size() > shown) {
            Terminal.note("These are the newest " + shown + " runs; --limit shows more.");
        }
        return ExitStatus.OK;
    }

    private static Table withoutEmptyColumns(Table table) {
        List<Integer> kept = IntStream.range(0, table.columns().size())
                .filter(column -> table.rows().stream().anyMatch(row -> row.get(column) != null))
                .boxed()
                .toList();
        return new Table(
                kept.stream().map(table.columns()::get).toList(),
                table.rows().stream()
                        .map(row ->
                                kept.stream().<@Nullable Object>map(row::get).toList())
                        .toList());
    }
}

package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.iceberg.IcebergTables;
import io.clpulse.processors.history.Branches;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Retention;
import io.clpulse.storage.commit.ArchiveSite;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Delete old launches, evidence or other details for good. Runs, summaries and alerts stay.")
public final class PruneCommand implements Callable<Integer> {
    @Option(
            names = "--older-than",
            required = true,
            paramLabel = "AGE",
            description = "Days, as in 90d, or the first day to keep, as in 2025-01-31. Days are UTC.")
    String olderThan = "";

    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "TABLE",
            description = "Any of launches and evidence (the default is both), measurements, logs, test_starts, builds,"
                    + " api_errors, originals, rejects, verdicts and branch_runs.")
    @Nullable
    Set<String> tables;

    @Option(names = "--dry-run", description = "Show what would go, and delete nothing.")
    boolean dryRun;

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        Retention retention =
                new Retention(tables == null ? Retention.DEFAULT_TABLES : tables, firstDayKept(), Branches::isChange);
        ArchiveSite site = ArchiveSites.of(data.folder());
        List<Retention.Dropped> dropped =
                dryRun || !Database.exists(site) ? retention.preview(site) : prune(Archive.open(site), retention);
        format.print(new Table(
                List.of("table", "days", "rows", "bytes"),
                dropped.stream()
                        .map(table ->
                                List.<@Nullable Object>of(table.table(), table.days(), table.rows(), table.bytes()))
                        .toList()));
        Terminal.out().flush();
        long rows = dropped.stream().mapToLong(Retention.Dropped::rows).sum();
        Terminal.note(
                "%s %d rows from before %s.".formatted(dryRun ? "Would delete" : "Deleted", rows, retention.before()));
        return ExitStatus.OK;
    }

    private static List<Retention.Dropped> prune(Archive archive, Retention retention) {
        List<Retention.Dropped> dropped = archive.prune(retention);
        IcebergTables.catchUp(archive).ifPresent(Terminal::warn);
        return dropped;
    }

    private LocalDate firstDayKept() {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        if (olderThan.matches("\\d{1,5}d")) {
            return today.minusDays(Integer.parseInt(olderThan, 0, olderThan.length() - 1, 10));
        }
        LocalDate day;
        try {
            day = LocalDate.parse(olderThan);
        } catch (DateTimeParseException e) {
            throw new InputException(
                    "--older-than takes days such as 90d or a date such as 2025-01-31, not '" + olderThan + "'.", e);
        }
        if (day.isAfter(today.plusDays(1))) {
            throw new InputException(
                    "%s is in the future. To delete today's rows too, give %s.".formatted(day, today.plusDays(1)));
        }
        return day;
    }
}

package io.clpulse.cli.archive;

import io.clpulse.cli.options.FormatOption;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.source.SourceOptions;
import io.clpulse.cli.terminal.TableFormat;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.query.questions.ListedRun;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.RunFilter;
import io.clpulse.query.questions.Scope;
import io.clpulse.query.questions.Slice;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "List runs, newest first.")
public final class RunsCommand implements Callable<Integer> {
    private static final int SCREENFUL = 30;
    private static final List<String> COLUMNS = List.of(
            "run_id",
            "started_at",
            "suite",
            "device",
            "job",
            "branch",
            "revision",
            "position",
            "outcome",
            "good",
            "bad",
            "unfinished",
            "skipped",
            "flaky",
            "launches",
            "source",
            "base");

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
    SourceOptions source = new SourceOptions();

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        boolean forPerson = format.format() == TableFormat.TABLE;
        int shown = limit != null ? limit : forPerson ? SCREENFUL : Integer.MAX_VALUE;
        if (shown < 1) {
            throw new InputException("--limit must be at least 1.");
        }
        RunFilter filter = new RunFilter(new Scope(suite, device), job, revision, branch, outcome, null);
        List<ListedRun> found;
        try (Questions questions = source.open()) {
            found = questions.runs(filter, shown == Integer.MAX_VALUE ? Slice.ALL : Slice.first(shown + 1));
        }
        Table runs = new Table(
                COLUMNS, found.stream().limit(shown).map(RunsCommand::cells).toList());
        if (forPerson && runs.rows().isEmpty()) {
            Terminal.note("No run matches. Check the filters and --data, or add one with clpulse run, exec or ingest.");
            return ExitStatus.OK;
        }
        format.print(forPerson ? withoutEmptyColumns(runs) : runs);
        if (limit == null && found.size() > shown) {
            Terminal.note("These are the newest " + shown + " runs; --limit shows more.");
        }
        return ExitStatus.OK;
    }

    private static List<@Nullable Object> cells(ListedRun run) {
        Instant started = Objects.requireNonNullElse(run.startedAt(), run.lastEventAt());
        return Arrays.<@Nullable Object>asList(
                run.runId(),
                started.truncatedTo(ChronoUnit.SECONDS).toString(),
                run.suite(),
                run.device(),
                run.job(),
                run.branch(),
                run.revision(),
                run.position(),
                run.outcome(),
                count(run, Statuses::isGood),
                count(run, status -> Statuses.isUnexpectedFailure(status) || status == Status.UNEXPECTED_PASS),
                count(run, Statuses::isUnfinished),
                count(run, status -> status == Status.SKIP || status == Status.DISABLED),
                run.flakyTests(),
                run.launches(),
                run.source(),
                run.base());
    }

    private static long count(ListedRun run, Predicate<Status> wanted) {
        return Arrays.stream(Status.values())
                .filter(wanted)
                .mapToLong(status -> run.testCounts().getOrDefault(Names.of(status), 0L))
                .sum();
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

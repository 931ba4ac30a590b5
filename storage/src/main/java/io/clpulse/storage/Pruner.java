package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.storage.Prunings.Extent;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.commit.Staging;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Applies one retention, or only counts. Each step is a commit of its own, and the next pruning finishes the rest. */
final class Pruner {
    private static final Sql ENDED_RUNS = Sql.load(Pruner.class, "ended-runs.sql");
    private static final Sql REMOVED_RUNS = Sql.of("FROM removed_runs");

    private final CommitLog log;
    private final Clock clock;
    private final Retention retention;
    private final boolean dryRun;
    private final BooleanSupplier stopping;
    private final Prunings prunings;
    private final Set<String> oldRuns = new HashSet<>();
    private final Set<String> branchRuns = new HashSet<>();
    private final List<Loss> losses = new ArrayList<>();

    /** The rows that one file loses. */
    private record Loss(DataFile file, long rows) {
        long bytes() {
            return rows == file.rows() ? file.bytes() : (long) ((double) file.bytes() * rows / file.rows());
        }
    }

    Pruner(CommitLog log, Clock clock, Retention retention, boolean dryRun, BooleanSupplier stopping) {
        this.stopping = stopping;
        this.log = log;
        this.clock = clock;
        this.retention = retention;
        this.dryRun = dryRun;
        this.prunings = new Prunings(log);
    }

    List<Retention.Dropped> run() throws IOException {
        dropWholeDays();
        if (names(Retention.VERDICTS) || names(Retention.BRANCH_RUNS)) {
            findRuns();
        }
        if (names(Retention.VERDICTS)) {
            record(oldRuns, Extent.VERDICTS);
            dropRuns(oldRuns, Retention.VERDICTS::equals);
        }
        Set<String> pending = branchRuns.stream()
                .filter(runId -> !prunings.reached(runId, Extent.BRANCH_RUN_DONE))
                .collect(toSet());
        record(pending, Extent.BRANCH_RUN_BEGUN);
        dropRuns(pending, table -> Retention.DETAILS.contains(table) && !names(table));
        record(pending, Extent.BRANCH_RUN_DONE);

        List<Retention.Dropped> dropped = new ArrayList<>();
        if (names(Retention.EVIDENCE) || !branchRuns.isEmpty()) {
            LocalDate firstDayKept = names(Retention.EVIDENCE) ? retention.before() : null;
            UnusedEvidence unused = new UnusedEvidence(log, firstDayKept, branchRuns);
            (dryRun ? unused.totals() : unused.delete(clock)).ifPresent(dropped::add);
        }
        losses.stream()
                .collect(groupingBy(loss -> loss.file().table(), TreeMap::new, toList()))
                .forEach((table, own) -> dropped.add(new Retention.Dropped(
                        table,
                        own.stream().map(loss -> loss.file().date()).distinct().count(),
                        own.stream().mapToLong(Loss::rows).sum(),
                        own.stream().mapToLong(Loss::bytes).sum())));
        return dropped;
    }

    private boolean names(String table) {
        return retention.tables().contains(table);
    }

    private List<DataFile> oldFiles(Predicate<String> tables) {
        return log.refresh().files().stream()
                .filter(file -> tables.test(file.table()) && file.date().isBefore(retention.before()))
                .toList();
    }

    private void dropWholeDays() throws IOException {
        while (true) {
            List<DataFile> expired = oldFiles(table -> names(table) && !table.equals(Retention.VERDICTS));
            if (expired.isEmpty() || dryRun || remove(expired)) {
                expired.forEach(file -> losses.add(new Loss(file, file.rows())));
                discard(expired);
                return;
            }
        }
    }

    private void findRuns() {
        try (Database database = new Database(log, clock)) {
            database.forEach(
                    ENDED_RUNS,
                    row -> {
                        oldRuns.add(row.text("run_id"));
                        if (names(Retention.BRANCH_RUNS)
                                && retention.isBranchRun().test(labels(row))) {
                            branchRuns.add(row.text("run_id"));
                        }
                    },
                    retention.before().atStartOfDay(ZoneOffset.UTC).toInstant());
            database.forEach(REMOVED_RUNS, row -> oldRuns.add(row.text("run_id")));
        }
    }

    private static RunInfo labels(Row row) {
        RunInfo info = new RunInfo();
        info.setBase(row.textOrNull("base"));
        info.setBranch(row.textOrNull("branch"));
        info.setOnMain((Boolean) row.get("on_main"));
        return info;
    }

    private void record(Set<String> runIds, Extent extent) throws IOException {
        if (!dryRun) {
            prunings.record(runIds, extent, clock);
        }
    }

    /** When another process takes a file first, its rows are in a file that the next round finds. */
    private void dropRuns(Set<String> runIds, Predicate<String> tables) throws IOException {
        if (runIds.isEmpty()) {
            return;
        }
        Set<String> seen = new HashSet<>();
        try (Connection connection = Engine.of(true).connect()) {
            for (boolean done = false; !done; ) {
                done = true;
                for (DataFile file : RunSet.of(runIds).filesAmong(oldFiles(tables))) {
                    if (stopping.getAsBoolean()) {
                        throw new CancellationException("pruning was stopped");
                    }
                    if (seen.add(file.name()) && !dropRuns(connection, file, runIds)) {
                        seen.remove(file.name());
                        done = false;
                    }
                }
            }
        } catch (SQLException e) {
            throw new IOException(DuckDb.firstLine(e), e);
        }
    }

    /** False when it lost a race. */
    private boolean dropRuns(Connection connection, DataFile file, Set<String> runIds)
            throws IOException, SQLException {
        Rewrite rewrite = new Rewrite(log, clock, connection, List.of(file));
        Map<String, Long> kept;
        try {
            kept = rewrite.rowsByRun();
        } catch (SQLException e) {
            if (log.refresh().holdsAll(List.of(file))) {
                throw e;
            }
            return false;
        }
        kept.keySet().removeIf(runIds::contains);
        long rows =
                file.rows() - kept.values().stream().mapToLong(Long::longValue).sum();
        if (rows == 0) {
            return true;
        }
        if (!dryRun && !(kept.isEmpty() ? remove(List.of(file)) : rewrite.keepOnly(kept.keySet()))) {
            return false;
        }
        losses.add(new Loss(file, rows));
        discard(List.of(file));
        return true;
    }

    private boolean remove(List<DataFile> files) throws IOException {
        try (Change change = new Change(log, clock.instant())) {
            change.remove(files);
            return change.commit();
        }
    }

    private void discard(List<DataFile> files) throws IOException {
        if (!dryRun) {
            log.site().each(files, new Staging(log)::discard);
        }
    }
}

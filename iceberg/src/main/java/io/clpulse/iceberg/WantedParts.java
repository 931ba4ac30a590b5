package io.clpulse.iceberg;

import io.clpulse.storage.Edition;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.tables.StoredTable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parts that each table must have, to show what the views show of an edition. They follow from the edition alone;
 * what is remembered here only saves queries. Events and summaries have a part for each of the archive's files, so they
 * are compacted with it. Runs and alerts have one for each {@link DayRange}.
 */
final class WantedParts {
    private static final Sql EVENT_ROWS = Sql.load(WantedParts.class, "event-rows.sql");
    private static final Sql VIEW_ROWS = Sql.load(WantedParts.class, "view-rows.sql");
    private static final Sql RUN_ROWS = Sql.load(WantedParts.class, "run-rows.sql");
    private static final Sql RUN_IDS = Sql.load(WantedParts.class, "run-ids.sql");
    private static final Sql ALERT_ROWS = Sql.load(WantedParts.class, "alert-rows.sql");
    private static final Sql ALERT_DAYS = Sql.load(WantedParts.class, "alert-days.sql");

    private final RunStandings standings = new RunStandings();
    // Release 0.1.0 did not list the runs of a file.
    private final Map<String, RunSet> unlistedRuns = new HashMap<>();
    private List<DataFile> alertFiles = List.of();
    private List<AlertDay> alertDays = List.of();

    private record AlertDay(long day, long stamp, Instant lapse) {}

    /** Whether a mute has ended, which changes an alert's row without a commit. */
    boolean hasLapsed(Instant now) {
        return alertDays.stream().anyMatch(day -> !day.lapse.isAfter(now));
    }

    List<TablePart> of(FollowedTable table, Edition edition, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
        standings.update(edition);
        return switch (table) {
            case LAUNCHES, VERDICTS, MEASUREMENTS ->
                edition.files(table.source()).stream()
                        .map(file -> events(edition, file))
                        .toList();
            case TEST_SUMMARIES, TIMING_SUMMARIES ->
                edition.files(table.source()).stream()
                        .map(file -> summaries(table, edition, file))
                        .toList();
            case RUNS -> runs(edition, today);
            case ALERTS -> alerts(edition, now, today);
        };
    }

    /** A file of 0.1.0 is not shared, because readers differ on its times and encodings. */
    private TablePart events(Edition edition, DataFile file) {
        long stamp = standings.hasRemovals() ? standings.removalsStamp(runsOf(edition, file)) : 0;
        if (stamp == 0 && file.bounds().columns() > 0) {
            return new TablePart.Shared(file);
        }
        return new TablePart.Derived(
                key(file.name(), stamp),
                file.date(),
                target -> edition.write(
                        naming(EVENT_ROWS, file.table()), with(file, edition.files(StoredTable.AMENDMENTS)), target));
    }

    private TablePart summaries(FollowedTable table, Edition edition, DataFile file) {
        RunSet runs = runsOf(edition, file);
        return new TablePart.Derived(
                key(file.name(), standings.summariesStamp(runs)),
                file.date(),
                target -> edition.write(
                        naming(VIEW_ROWS, table.tableName()), with(file, RunStandings.sources(edition, runs)), target));
    }

    private List<TablePart> runs(Edition edition, LocalDate today) {
        List<TablePart> parts = new ArrayList<>();
        standings
                .byRange(today)
                .forEach((range, group) ->
                        parts.add(new TablePart.Derived(key(range.name(), group.stamp()), today, target -> {
                            // These files tell the whole story of the group's runs, and only a part of others'.
                            List<DataFile> files = RunStandings.sources(edition, RunSet.ofChecksums(group.checksums()));
                            List<String> runIds = runIds(edition, StoredTable.RUN_VERSIONS.tableName(), files);
                            runIds.removeIf(runId -> !group.checksums().contains(RunSet.checksum(runId)));
                            return edition.write(RUN_ROWS, files, target, range.first(), range.last(), runIds);
                        })));
        return parts;
    }

    private List<TablePart> alerts(Edition edition, Instant now, LocalDate today) {
        List<DataFile> files = Stream.of(StoredTable.ALERT_VERSIONS, StoredTable.ALERT_ACTIONS, StoredTable.ALERT_NOTES)
                .flatMap(table -> edition.files(table).stream())
                .toList();
        if (!files.equals(alertFiles) || hasLapsed(now)) {
            List<AlertDay> days = new ArrayList<>();
            edition.forEach(
                    ALERT_DAYS,
                    files,
                    row -> days.add(new AlertDay(
                            row.number("day"),
                            row.number("stamp"),
                            Objects.requireNonNullElse(row.instantOrNull("muted_until"), Instant.MAX))));
            alertDays = days;
            alertFiles = files;
        }
        List<TablePart> parts = new ArrayList<>();
        alertDays.stream()
                .collect(Collectors.toMap(day -> DayRange.of(day.day, today), AlertDay::stamp, Long::sum))
                .forEach((range, stamp) -> parts.add(new TablePart.Derived(
                        key(range.name(), stamp),
                        today,
                        target -> edition.write(ALERT_ROWS, files, target, range.first(), range.last()))));
        return parts;
    }

    private RunSet runsOf(Edition edition, DataFile file) {
        RunSet listed = file.bounds().runs();
        if (listed != null) {
            unlistedRuns.remove(file.name());
            return listed;
        }
        return unlistedRuns.computeIfAbsent(
                file.name(), name -> RunSet.of(runIds(edition, file.table(), List.of(file))));
    }

    private static List<String> runIds(Edition edition, String table, List<DataFile> files) {
        List<String> runIds = new ArrayList<>();
        edition.forEach(naming(RUN_IDS, table), files, row -> runIds.add(row.text("run_id")));
        return runIds;
    }

    private static List<DataFile> with(DataFile file, List<DataFile> others) {
        return Stream.concat(Stream.of(file), others.stream()).toList();
    }

    private static Sql naming(Sql template, String table) {
        return Sql.of(template.text().formatted(table));
    }

    private static String key(String source, long stamp) {
        return source + '-' + Long.toHexString(stamp);
    }
}

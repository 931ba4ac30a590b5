package io.clpulse.iceberg;

import io.clpulse.storage.Edition;
import io.clpulse.storage.Sql;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.RunSet;
import io.clpulse.storage.tables.StoredTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A stamp of what the views show of each run, under the checksum by which manifests list it. So the stamp of a file's
 * runs needs no look at the file. An update asks only about the runs in the files that came or went.
 */
final class RunStandings {
    private static final Sql STANDINGS = Sql.load(RunStandings.class, "standings.sql");

    private final Map<Integer, List<Standing>> shown = new HashMap<>();
    private final Map<Integer, Long> removed = new HashMap<>();
    private Set<DataFile> known = Set.of();
    private long knownCommits = -1;

    private record Standing(long day, long summariesStamp, long rowStamp) {}

    /** Some rows of {@code runs}. */
    record Group(Set<Integer> checksums, long stamp) {}

    /** The files from which the views learn all about these runs. */
    static List<DataFile> sources(Edition edition, RunSet runs) {
        return runs.filesAmong(sources(edition));
    }

    void update(Edition edition) {
        if (edition.commits() == knownCommits) {
            return;
        }
        List<DataFile> files = sources(edition);
        Set<DataFile> current = new HashSet<>(files);
        List<DataFile> changed = Stream.concat(
                        files.stream().filter(file -> !known.contains(file)),
                        known.stream().filter(file -> !current.contains(file)))
                .toList();
        Set<Integer> checksums = new HashSet<>();
        boolean all = false;
        for (DataFile file : changed) {
            RunSet runs = file.bounds().runs();
            if (runs == null) {
                all = true;
            } else {
                Arrays.stream(runs.checksums()).forEach(checksums::add);
            }
        }
        if (all) {
            load(edition, files, true, checksums);
        } else if (!changed.isEmpty()) {
            load(edition, RunSet.ofChecksums(checksums).filesAmong(files), false, checksums);
        }
        known = current;
        knownCommits = edition.commits();
    }

    boolean hasRemovals() {
        return !removed.isEmpty();
    }

    /** 0 if none of the runs is removed. */
    long removalsStamp(RunSet runs) {
        return Arrays.stream(runs.checksums())
                .mapToLong(checksum -> removed.getOrDefault(checksum, 0L))
                .sum();
    }

    long summariesStamp(RunSet runs) {
        long stamp = 0;
        for (int checksum : runs.checksums()) {
            for (Standing run : shown.getOrDefault(checksum, List.of())) {
                stamp += run.summariesStamp;
            }
        }
        return stamp;
    }

    Map<DayRange, Group> byRange(LocalDate today) {
        Map<Long, DayRange> ranges = new HashMap<>();
        Map<DayRange, Group> groups = new HashMap<>();
        shown.forEach((checksum, runs) -> {
            for (Standing run : runs) {
                DayRange range = ranges.computeIfAbsent(run.day, day -> DayRange.of(day, today));
                Group group = groups.computeIfAbsent(range, key -> new Group(new HashSet<>(), 0));
                group.checksums.add(checksum);
                groups.put(range, new Group(group.checksums, group.stamp + run.rowStamp));
            }
        });
        return groups;
    }

    /** Changes nothing if the query fails. */
    private void load(Edition edition, List<DataFile> files, boolean all, Set<Integer> checksums) {
        Map<Integer, List<Standing>> nowShown = new HashMap<>();
        Map<Integer, Long> nowRemoved = new HashMap<>();
        edition.forEach(STANDINGS, files, row -> {
            int checksum = RunSet.checksum(row.text("run_id"));
            if (row.flag("removed")) {
                nowRemoved.merge(checksum, row.number("row_stamp"), Long::sum);
            } else if (all || checksums.contains(checksum)) {
                nowShown.computeIfAbsent(checksum, key -> new ArrayList<>(1))
                        .add(new Standing(row.number("day"), row.number("summaries_stamp"), row.number("row_stamp")));
            }
        });
        if (all) {
            shown.clear();
        }
        checksums.forEach(shown::remove);
        shown.putAll(nowShown);
        removed.clear();
        removed.putAll(nowRemoved);
    }

    /** The files of amendments list no runs, so they are among those of any. */
    private static List<DataFile> sources(Edition edition) {
        return Stream.of(StoredTable.RUN_VERSIONS, StoredTable.SUMMARY_PARTS, StoredTable.AMENDMENTS)
                .flatMap(table -> edition.files(table).stream())
                .toList();
    }
}

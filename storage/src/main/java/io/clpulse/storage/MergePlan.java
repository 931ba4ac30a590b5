package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.tables.StoredTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * Decides which files of a table to rewrite together. Only files of like size are merged, so a row is rewritten a few
 * times and not at every pass. When a day is over, all that is small of it becomes one file, or joins the days before.
 */
final class MergePlan {
    private static final int MIN_FILES = 8;
    private static final int MAX_FILES = 512;
    private static final long TINY_ROWS = 1000;
    private static final long SMALL_ROWS = 500_000;
    private static final long BURST_ROWS = 50_000;
    private static final long SMALL_BYTES = 8 << 20;
    // Files that are shared out by lane are merged until together they are this large.
    private static final int LANE_FACTOR = 12;

    private final StoredTable table;
    private final LocalDate today;
    private final List<List<DataFile>> merges = new ArrayList<>();

    /** Files that are merged together or not at all. */
    private record Span(List<DataFile> files, LocalDate date, long rows, long bytes) {
        static Span of(List<DataFile> files) {
            return new Span(
                    files,
                    files.get(0).date(),
                    files.stream().mapToLong(DataFile::rows).sum(),
                    files.stream().mapToLong(DataFile::bytes).sum());
        }
    }

    private MergePlan(StoredTable table, LocalDate today) {
        this.table = table;
        this.today = today;
    }

    /** A file that lacks today's schema, and is in no merge, is rewritten alone. */
    static List<List<DataFile>> of(StoredTable table, List<DataFile> files, LocalDate today) {
        MergePlan plan = new MergePlan(table, today);
        List<DataFile> keptByDay = files.stream().filter(plan::staysInItsDay).toList();
        keptByDay.stream()
                .filter(plan::isSmall)
                .sorted(Comparator.comparingLong(DataFile::rows))
                .collect(groupingBy(DataFile::date, TreeMap::new, toList()))
                .descendingMap()
                .forEach((date, day) -> plan.addDay(day, date.isBefore(today)));
        Set<DataFile> merged = plan.merges.stream().flatMap(List::stream).collect(toSet());
        keptByDay.stream()
                .filter(file -> plan.isOutdated(file) && !merged.contains(file))
                .forEach(file -> plan.merges.add(List.of(file)));
        plan.addAcrossDays(files.stream()
                .filter(file -> !plan.staysInItsDay(file))
                .collect(groupingBy(
                        file -> file.bounds().byLane() ? file.change() : file.name(), TreeMap::new, toList()))
                .values()
                .stream()
                .map(Span::of)
                .sorted(Comparator.comparing(Span::date).reversed().thenComparingLong(Span::rows))
                .toList());
        return plan.merges;
    }

    private boolean staysInItsDay(DataFile file) {
        return Layout.of(table) == Layout.BY_DAY || !file.date().isBefore(today);
    }

    private boolean isOutdated(DataFile file) {
        return file.bounds().columns() < table.columns().size();
    }

    /** Merging what a burst of launches wrote would halve the archiver's speed, so that waits for the day's end. */
    private boolean isSmall(DataFile file) {
        return !file.bounds().byLane()
                && file.bytes() < SMALL_BYTES
                && file.rows() < (file.date().isBefore(today) ? SMALL_ROWS : BURST_ROWS);
    }

    private void addDay(List<DataFile> smallestFirst, boolean dayIsOver) {
        List<DataFile> group = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (DataFile file : smallestFirst) {
            boolean full = rows >= SMALL_ROWS || bytes >= SMALL_BYTES || group.size() == MAX_FILES;
            if (full || (!dayIsOver && isMuchLarger(file.rows(), rows))) {
                addIfEnough(group, full || dayIsOver ? 2 : MIN_FILES);
                group = new ArrayList<>();
                rows = 0;
                bytes = 0;
            }
            group.add(file);
            rows += file.rows();
            bytes += file.bytes();
        }
        addIfEnough(group, dayIsOver ? 2 : MIN_FILES);
    }

    private void addIfEnough(List<DataFile> group, int fewest) {
        if (group.size() >= fewest) {
            merges.add(group);
        }
    }

    private void addAcrossDays(List<Span> newestFirst) {
        List<Span> group = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (Span span : newestFirst) {
            boolean full = isLarge(rows, bytes) || group.size() == MAX_FILES;
            boolean settled = isLarge(span.rows, span.bytes) || (isMuchLarger(span.rows, rows) && !needsWork(span));
            if (full || settled) {
                addSpans(group);
                group = new ArrayList<>();
                rows = 0;
                bytes = 0;
            }
            group.add(span);
            rows += span.rows;
            bytes += span.bytes;
        }
        addSpans(group);
    }

    private void addSpans(List<Span> group) {
        if (group.size() > 1 || group.stream().anyMatch(this::needsWork)) {
            merges.add(group.stream().flatMap(span -> span.files.stream()).toList());
        }
    }

    private boolean needsWork(Span span) {
        boolean mixesLanes = Layout.of(table) == Layout.BY_LANE
                && !span.files.get(0).bounds().byLane()
                && span.rows > Piece.FEWEST_ROWS;
        return mixesLanes || span.files.stream().anyMatch(this::isOutdated);
    }

    private boolean isLarge(long rows, long bytes) {
        int factor = Layout.of(table) == Layout.BY_LANE ? LANE_FACTOR : 1;
        return rows >= factor * SMALL_ROWS || bytes >= factor * SMALL_BYTES;
    }

    private static boolean isMuchLarger(long rows, long than) {
        return rows > Math.max(2 * than, TINY_ROWS);
    }
}

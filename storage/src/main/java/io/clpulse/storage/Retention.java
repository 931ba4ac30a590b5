package io.clpulse.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** Which rows to prune: those of the given tables from before the given day, in UTC. */
public record Retention(Set<String> tables, LocalDate before) {
    /** Names the files beside the tables. A piece stays while a run with any event from the day on gave it. */
    public static final String EVIDENCE = "evidence";

    /** Bulky tables that no summary, history or alert is read from. */
    private static final List<String> PRUNABLE =
            List.of("launches", "measurements", "logs", "test_starts", "rejects", "builds", "api_errors", EVIDENCE);

    /** What goes from one table. */
    public record Dropped(String table, long days, long rows, long bytes) {}

    public Retention {
        tables = Set.copyOf(tables);
        for (String table : tables) {
            if (!PRUNABLE.contains(table)) {
                throw new InputException(
                        "cannot prune '%s'; choose from %s".formatted(table, String.join(", ", PRUNABLE)));
            }
        }
    }

    /** What pruning the archive in this folder would drop. Writes nothing. */
    public List<Dropped> preview(Path directory) {
        CommitLog log = CommitLog.open(ArchiveFormat.requireArchive(directory));
        List<Dropped> dropped = new ArrayList<>();
        try {
            if (tables.contains(EVIDENCE)) {
                new UnusedEvidence(log, before).totals().ifPresent(dropped::add);
            }
        } catch (IOException e) {
            throw log.folder().readFailure(e);
        }
        dropped.addAll(totals(expired(log.files())));
        return dropped;
    }

    List<DataFile> expired(List<DataFile> files) {
        return files.stream()
                .filter(file -> tables.contains(file.table()) && file.date().isBefore(before))
                .toList();
    }

    static List<Dropped> totals(List<DataFile> files) {
        return files.stream().collect(groupingBy(DataFile::table, TreeMap::new, toList())).entrySet().stream()
                .map(table -> new Dropped(
                        table.getKey(),
                        table.getValue().stream().map(DataFile::date).distinct().count(),
                        table.getValue().stream().mapToLong(DataFile::rows).sum(),
                        table.getValue().stream().mapToLong(DataFile::bytes).sum()))
                .toList();
    }
}

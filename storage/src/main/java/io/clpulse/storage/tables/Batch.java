package io.clpulse.storage.tables;

import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.storage.commit.Change;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Ranges;
import io.clpulse.storage.parquet.Column;
import io.clpulse.storage.parquet.ParquetFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.util.AutoCloseables;
import org.jspecify.annotations.Nullable;

/** Rows on their way into one commit, a file for each table and day, with the identities of their records. */
public final class Batch implements AutoCloseable {
    private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);
    private static final int MAX_OPEN_FILES = 32;

    private final CommitLog log;
    private final Change change;
    private final Instant began;
    private final Map<String, Claim> claims = new HashMap<>();
    private final Map<Day, Output> outputs = new LinkedHashMap<>();
    private final Map<StoredTable, Output> lastOutputs = new EnumMap<>(StoredTable.class);
    private int files;
    private long repeats;
    private boolean endsRun;

    private record Day(StoredTable table, long epochDay) {}

    private record Output(long epochDay, Path path, ParquetFile file) {}

    /** The numbers under one key: those that the archive holds, and those that this batch adds. */
    final class Claim {
        private final Ranges archived;
        private final Ranges added = new Ranges();

        private Claim(String key) {
            archived = log.held(key);
        }

        boolean holds(long number) {
            return archived.covers(number, number) || added.covers(number, number);
        }

        /** As {@link #take}, for what is no record, and so no repeat. */
        boolean takeIfFree(long number) {
            return !holds(number) && take(number, number);
        }

        /** Claims the numbers for one record. False if it is a repeat. */
        boolean take(long first, long last) {
            if (holds(first)) {
                repeats++;
                return false;
            }
            // Never claim what is held already, or the commit would be refused each time it is tried.
            long held = archived.ceiling(first);
            added.add(first, held < 0 ? last : Math.min(last, held - 1));
            return true;
        }
    }

    public Batch(CommitLog log, Instant now) throws IOException {
        this.log = log.refresh();
        this.change = new Change(log, now);
        this.began = now;
    }

    public Change change() {
        return change;
    }

    /** Adds a row from the sources that its table names, in that order. */
    public void add(StoredTable table, Instant time, @Nullable Object... sources) throws IOException {
        table.shape().write(file(table, time.toEpochMilli()), sources);
    }

    public long repeats() {
        return repeats;
    }

    public boolean endsRun() {
        return endsRun;
    }

    public int files() {
        return files;
    }

    /** False when the batch lost a race. */
    public boolean commit() throws IOException {
        return finish().commit();
    }

    /** The change with all the rows and claims, ready for its commit. */
    public Change finish() throws IOException {
        finishFiles();
        claims.forEach((key, claim) -> change.claim(key, claim.added));
        return change;
    }

    /** Drops what is not committed. */
    @Override
    public void close() throws IOException {
        try (change) {
            AutoCloseables.uncheckedClose(
                    outputs.values().stream().map(Output::file).toList());
        } catch (AutoCloseables.ParquetCloseResourceException e) {
            throw new IOException(Problems.reason(e), e);
        }
    }

    Instant began() {
        return began;
    }

    EvidenceStore.Taken take(String runId, EvidenceChunk chunk) throws IOException {
        return new EvidenceStore(log.site()).take(change, runId, chunk);
    }

    void markEndOfRun() {
        endsRun = true;
    }

    Claim claim(String key) {
        return claims.computeIfAbsent(key, Claim::new);
    }

    ParquetFile file(StoredTable table, long epochMillis) throws IOException {
        long epochDay = Column.storableMillis(epochMillis) / DAY_MILLIS;
        Output output = lastOutputs.get(table);
        if (output == null || output.epochDay != epochDay) {
            Day day = new Day(table, epochDay);
            output = outputs.get(day);
            if (output == null) {
                if (outputs.size() == MAX_OPEN_FILES) {
                    finishFiles();
                }
                files++;
                Path path = change.stage(table.tableName(), LocalDate.ofEpochDay(epochDay));
                output = new Output(epochDay, path, new ParquetFile(path, table.columns()));
                outputs.put(day, output);
            }
            lastOutputs.put(table, output);
        }
        return output.file;
    }

    private void finishFiles() throws IOException {
        for (Output output : outputs.values()) {
            output.file.finish();
            change.add(output.path, output.file);
        }
        outputs.clear();
        lastOutputs.clear();
    }
}

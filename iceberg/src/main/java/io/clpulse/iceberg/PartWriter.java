package io.clpulse.iceberg;

import io.clpulse.storage.Edition;
import io.clpulse.storage.commit.ArchiveSite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** Stores the data files of one snapshot to be. It outlives an attempt that fails, so the next goes on from there. */
final class PartWriter {
    private final ArchiveSite site;
    private final StoreFileIo io;
    private final TableFiles names;
    private final TableMetadata table;
    private final int columns;
    private final Map<String, Optional<DataFile>> stored = new ConcurrentHashMap<>();

    PartWriter(ArchiveSite site, StoreFileIo io, TableDraft draft, int columns) {
        this.site = site;
        this.io = io;
        this.names = draft.files();
        this.table = draft.current();
        this.columns = columns;
    }

    boolean isFor(TableDraft draft) {
        return names.equals(draft.files());
    }

    /** The file of each part, by its key. A part without rows has none. */
    Map<String, Optional<DataFile>> store(List<TablePart> parts, Edition edition, BooleanSupplier stopping)
            throws IOException {
        List<TablePart.Shared> shared = new ArrayList<>();
        List<TablePart.Derived> derived = new ArrayList<>();
        for (TablePart part : parts) {
            if (part instanceof TablePart.Shared file && !stored.containsKey(part.key())) {
                shared.add(file);
            } else if (part instanceof TablePart.Derived rows && !stored.containsKey(part.key())) {
                derived.add(rows);
            }
        }
        site.each(shared, part -> {
            requireGoing(stopping);
            String key = names.newDataKey(part.key(), columns);
            edition.copy(part.file(), key);
            DataFiles.Builder file = describe(part, key, part.file().bytes());
            stored.put(
                    part.key(),
                    Optional.of(file.withRecordCount(part.file().rows()).build()));
        });
        for (TablePart.Derived part : derived) {
            requireGoing(stopping);
            stored.put(part.key(), write(part));
        }
        return stored;
    }

    private Optional<DataFile> write(TablePart.Derived part) throws IOException {
        Path local = site.workFile();
        try {
            Optional<Edition.Written> written = part.writer().apply(local);
            if (written.isEmpty()) {
                return Optional.empty();
            }
            String key = names.newDataKey(part.key(), columns);
            site.store().put(key, local);
            return Optional.of(describe(part, key, Files.size(local))
                    .withMetrics(metrics(written.get()))
                    .build());
        } finally {
            Files.deleteIfExists(local);
        }
    }

    private DataFiles.Builder describe(TablePart part, String key, long bytes) {
        DataFiles.Builder file = DataFiles.builder(table.spec())
                .withPath(io.location(key))
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(bytes);
        if (table.spec().isPartitioned()) {
            file.withPartitionValues(List.of(part.day().toString()));
        }
        return file;
    }

    private Metrics metrics(Edition.Written written) {
        int time = table.schema().findField("time").fieldId();
        return new Metrics(
                written.rows(),
                Map.of(),
                Map.of(time, written.rows()),
                Map.of(time, 0L),
                Map.of(),
                Map.of(time, bound(written.first())),
                Map.of(time, bound(written.last())));
    }

    private static ByteBuffer bound(Instant time) {
        return Conversions.toByteBuffer(Types.TimestampType.withZone(), DateTimeUtil.microsFromInstant(time));
    }

    private static void requireGoing(BooleanSupplier stopping) {
        if (stopping.getAsBoolean()) {
            throw new CancellationException();
        }
    }
}

package io.clpulse.storage.parquet;

import io.clpulse.schemas.problem.Problems;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/**
 * Writes a flat, ZSTD-compressed file. Each row gives every column one value. While the caller fills one set of pages,
 * another thread encodes the one before.
 */
public final class ParquetFile implements Closeable {
    private static final int PAGE_ROWS = 1 << 13;
    private static final int MOST_SOURCES = 8;
    private static final int PAGE_BINARY_BYTES = 4 << 20;
    private static final int STATISTIC_BYTES = 64;

    private final MessageType schema;
    private final ParquetFileWriter file;
    private final boolean beginsWithRunId;
    private final Set<Binary> runIds = new HashSet<>();
    private RowGroup rowGroup;
    private final Map<Binary, Page[]> bySource = new HashMap<>();
    private Binary source = Binary.EMPTY;
    private Page[] filling;
    private Page[] encoding;
    private CompletableFuture<Void> encoded = CompletableFuture.completedFuture(null);
    private long binaryBytes;
    private long rows;

    public ParquetFile(Path path, List<Column> columns) throws IOException {
        schema = new MessageType("schema", columns.stream().map(Column::type).toList());
        beginsWithRunId = columns.get(0).isRunId();
        rowGroup = new RowGroup(schema);
        filling = newPages(schema);
        encoding = newPages(schema);
        bySource.put(source, filling);
        file = new ParquetFileWriter(
                new LocalOutputFile(path),
                schema,
                ParquetFileWriter.Mode.CREATE,
                0,
                0,
                STATISTIC_BYTES,
                STATISTIC_BYTES,
                true);
        file.start();
    }

    /**
     * Names the source of the rows that follow. The first few sources get pages of their own, because one jump from a
     * run's clock to another's widens a whole block of differences.
     */
    @SuppressWarnings("ReferenceEquality")
    public void from(Binary next) {
        if (next != source) {
            source = bySource.size() <= MOST_SOURCES || bySource.containsKey(next) ? next : Binary.EMPTY;
            filling = bySource.computeIfAbsent(source, key -> newPages(schema));
        }
    }

    public void addNull(int column) {
        filling[column].addNull();
    }

    /** An integer, a storable time, 0 or 1 for a boolean, or the bits of a double. */
    public void addNumber(int column, long number) {
        filling[column].addNumber(number);
    }

    /** Text must be well-formed UTF-8: one malformed string makes DuckDB refuse the whole file. */
    public void addBinary(int column, Binary value) {
        if (filling[column].addBinary(value)) {
            binaryBytes += value.length();
            if (column == 0 && beginsWithRunId) {
                runIds.add(value);
            }
        }
    }

    public void endRow() throws IOException {
        rows++;
        if (filling[0].rows() == PAGE_ROWS || binaryBytes >= PAGE_BINARY_BYTES) {
            handOver();
        }
    }

    public long rows() {
        return rows;
    }

    public int columns() {
        return schema.getFieldCount();
    }

    /** The runs that it has rows of, if its first column names them. */
    public Optional<List<String>> runIds() {
        return beginsWithRunId
                ? Optional.of(runIds.stream().map(Binary::toStringUsingUTF8).toList())
                : Optional.empty();
    }

    /** Writes the footer and closes the file. The caller syncs it. */
    public void finish() throws IOException {
        awaitEncoding();
        for (Page[] pages : bySource.values()) {
            if (pages[0].rows() > 0) {
                rowGroup.add(pages);
            }
        }
        rowGroup.writeTo(file);
        try {
            file.end(Map.of());
        } catch (IOException e) {
            // Parquet's message is a dump of the footer, with the disk's complaint two causes down.
            Throwable root = e;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            throw new IOException(root.getMessage(), e);
        }
    }

    /** Leaves a file that was not finished unreadable. */
    @Override
    public void close() throws IOException {
        try (file) {
            awaitEncoding();
        }
    }

    private void handOver() throws IOException {
        awaitEncoding();
        Page[] full = filling;
        filling = encoding;
        encoding = full;
        bySource.put(source, filling);
        binaryBytes = 0;
        encoded = CompletableFuture.runAsync(() -> encode(full));
    }

    private static Page[] newPages(MessageType schema) {
        return Stream.generate(Page::new).limit(schema.getFieldCount()).toArray(Page[]::new);
    }

    private void encode(Page[] pages) {
        try {
            rowGroup.add(pages);
            if (rowGroup.isFull()) {
                rowGroup.writeTo(file);
                rowGroup = new RowGroup(schema);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitEncoding() throws IOException {
        try {
            encoded.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IOException(Problems.reason(e), e);
        }
    }
}

package io.clpulse.storage.parquet;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.io.api.Binary;

/** Numbers a column's distinct values in a row group. Parquet's own dictionary would hash every row's text again. */
final class Dictionary {
    private static final int FIRST_BUFFER_BYTES = 64;
    private static final int LARGEST_BUFFER_BYTES = 1 << 20;

    private final Map<Binary, Integer> ids = new LinkedHashMap<>();
    private final PlainValuesWriter entries =
            new PlainValuesWriter(FIRST_BUFFER_BYTES, LARGEST_BUFFER_BYTES, HeapByteBufferAllocator.getInstance());

    BytesInput encode(Page page) throws IOException {
        int[] pageIds = page.binaries().stream().mapToInt(this::idOf).toArray();
        // Whole bytes leave a cycle of kernels where ZSTD can find it.
        int bitWidth = Byte.SIZE * BytesUtils.paddedByteCountFromBits(BytesUtils.getWidthFromMaxInt(ids.size()));
        RunLengthBitPackingHybridEncoder encoder = new RunLengthBitPackingHybridEncoder(
                bitWidth, FIRST_BUFFER_BYTES, LARGEST_BUFFER_BYTES, HeapByteBufferAllocator.getInstance());
        for (int index = 0; index < page.values(); index++) {
            encoder.writeInt(pageIds[(int) page.number(index)]);
        }
        return BytesInput.concat(List.of(BytesInput.from(new byte[] {(byte) bitWidth}), encoder.toBytes()));
    }

    long bytes() {
        return entries.getBufferedSize();
    }

    DictionaryPage toPage() {
        return new DictionaryPage(entries.getBytes(), ids.size(), Encoding.PLAIN);
    }

    private int idOf(Binary value) {
        Integer known = ids.putIfAbsent(value, ids.size());
        if (known != null) {
            return known;
        }
        entries.writeBytes(value);
        return ids.size() - 1;
    }
}

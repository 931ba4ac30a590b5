package io.clpulse.storage.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Parquet's page encodings, into a little-endian buffer. Bit widths are rounded up to whole bytes: that is cheaper to
 * write, and it leaves repeating patterns where ZSTD can find them.
 */
final class Encodings {
    private static final int BLOCK_VALUES = 128;
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK_VALUES = BLOCK_VALUES / MINIBLOCKS;

    private Encodings() {}

    static ByteBuffer buffer(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Enough room for a page of this many rows in any encoding. */
    static int maxPageBytes(int rows) {
        return (rows + BLOCK_VALUES) * (Long.BYTES + 1);
    }

    /** Definition levels as one bit-packed run. A set bit in {@code nulls} marks a null row. */
    static void definitionLevels(ByteBuffer page, byte[] nulls, int rows) {
        int start = page.position();
        int groups = Math.floorDiv(rows + 7, 8);
        page.putInt(0);
        varint(page, groups * 2L + 1);
        for (int group = 0; group < groups; group++) {
            page.put((byte) ~nulls[group]);
        }
        page.putInt(start, page.position() - start - Integer.BYTES);
    }

    static void booleans(ByteBuffer page, long[] values, int count) {
        for (int first = 0; first < count; first += 8) {
            long bits = 0;
            for (int index = first; index < Math.min(first + 8, count); index++) {
                bits |= values[index] << (index - first);
            }
            page.put((byte) bits);
        }
    }

    static void plain(ByteBuffer page, long[] values, int count, int widthBytes) {
        int position = page.position();
        for (int index = 0; index < count; index++) {
            page.putLong(position, values[index]);
            position += widthBytes;
        }
        page.position(position);
    }

    /** RLE_DICTIONARY, as one bit-packed run. */
    static void dictionaryIds(ByteBuffer page, long[] ids, int count, int dictionarySize) {
        int widthBytes = Math.max(1, widthBytes(dictionarySize));
        int groups = Math.floorDiv(count + 7, 8);
        page.put((byte) (widthBytes * Byte.SIZE));
        varint(page, groups * 2L + 1);
        plain(page, ids, count, widthBytes);
        page.put(new byte[(groups * 8 - count) * widthBytes]);
    }

    /** DELTA_BINARY_PACKED. Differences wrap around, as the format prescribes. */
    static void deltas(ByteBuffer page, long[] values, int count) {
        varint(page, BLOCK_VALUES);
        varint(page, MINIBLOCKS);
        varint(page, count);
        zigzag(page, count == 0 ? 0 : values[0]);
        long[] miniblock = new long[MINIBLOCK_VALUES];
        for (int first = 1; first < count; first += BLOCK_VALUES) {
            int end = Math.min(first + BLOCK_VALUES, count);
            long least = Long.MAX_VALUE;
            for (int index = first; index < end; index++) {
                least = Math.min(least, values[index] - values[index - 1]);
            }
            zigzag(page, least);
            int widthPosition = page.position();
            page.putInt(0);
            for (int from = first; from < end; from += MINIBLOCK_VALUES) {
                long usedBits = 0;
                for (int slot = 0; slot < MINIBLOCK_VALUES; slot++) {
                    int index = from + slot;
                    miniblock[slot] = index < end ? values[index] - values[index - 1] - least : 0;
                    usedBits |= miniblock[slot];
                }
                int widthBytes = widthBytes(usedBits);
                page.put(widthPosition++, (byte) (widthBytes * Byte.SIZE));
                plain(page, miniblock, MINIBLOCK_VALUES, widthBytes);
            }
        }
    }

    private static int widthBytes(long value) {
        return (Long.SIZE - Long.numberOfLeadingZeros(value) + 7) / Byte.SIZE;
    }

    private static void zigzag(ByteBuffer page, long value) {
        varint(page, (value << 1) ^ (value >> 63));
    }

    private static void varint(ByteBuffer page, long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            page.put((byte) (rest | 0x80));
        }
        page.put((byte) rest);
    }
}

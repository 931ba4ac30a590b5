package io.clpulse.schemas;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads Avro's binary encoding in place, which Avro's decoder cannot do for strings. It never throws: after damage it
 * returns harmless values, and {@link #readWholeValue()} says so.
 */
public final class AvroCursor {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long CONTINUATIONS = 0x8080808080808080L;

    private byte[] value = new byte[0];
    private int position;
    private boolean damaged;

    public void reset(byte[] value, int position) {
        this.value = value;
        this.position = position;
        this.damaged = false;
    }

    byte[] bytes() {
        return value;
    }

    int position() {
        return position;
    }

    public boolean readWholeValue() {
        return !damaged && position == value.length;
    }

    boolean isDamaged() {
        return damaged;
    }

    void skip(int bytes) {
        position += bytes <= value.length - position ? bytes : damage();
    }

    public long readLong() {
        if (position < value.length && value[position] >= 0) {
            return signed(value[position++]);
        }
        return readLongerLong();
    }

    private long readLongerLong() {
        long zigzag = 0;
        int at = position;
        int shift = 0;
        if (at <= value.length - Long.BYTES) {
            // A stamp takes nine bytes, so eight are read at once.
            long word = (long) WORD.get(value, at);
            long lastBytes = ~word & CONTINUATIONS;
            zigzag = withoutContinuations(word & (lastBytes ^ (lastBytes - 1)));
            if (lastBytes != 0) {
                position = at + Long.numberOfTrailingZeros(lastBytes) / Byte.SIZE + 1;
                return signed(zigzag);
            }
            at += Long.BYTES;
            shift = 7 * Long.BYTES;
        }
        for (; shift < Long.SIZE && at < value.length; shift += 7) {
            byte next = value[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                position = at;
                return signed(zigzag);
            }
        }
        return damage();
    }

    public int readInt() {
        int start = position;
        long number = readLong();
        return number == (int) number && position - start <= 5 ? (int) number : damage();
    }

    /** The index of a union's branch or an enum's symbol. */
    public int readIndex(int count) {
        int index = readInt();
        return index >= 0 && index < count ? index : damage();
    }

    /** A little-endian number. */
    public long readFixed(int bytes) {
        if (bytes > value.length - position) {
            return damage();
        }
        position += bytes;
        return fixedAt(position - bytes, bytes);
    }

    /** Up to eight bytes of the value, as a little-endian number. */
    long fixedAt(int at, int bytes) {
        if (bytes > 1 && at <= value.length - Long.BYTES) {
            return (long) WORD.get(value, at) & (-1L >>> (Long.SIZE - bytes * Byte.SIZE));
        }
        long number = 0;
        for (int index = 0; index < bytes; index++) {
            number |= (value[at + index] & 0xFFL) << (index * Byte.SIZE);
        }
        return number;
    }

    /** Moves past a string, and returns where its content starts. */
    int skipBytes() {
        long length = readLong();
        int start = position;
        position += length >= 0 && length <= value.length - start ? (int) length : damage();
        return start;
    }

    private static long signed(long zigzag) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    /** Packs the low seven bits of each byte. */
    private static long withoutContinuations(long word) {
        long pairs = (word & 0x007F007F007F007FL) | ((word & 0x7F007F007F007F00L) >>> 1);
        long fours = (pairs & 0x00003FFF00003FFFL) | ((pairs & 0x3FFF00003FFF0000L) >>> 2);
        return (fours & 0x0FFFFFFFL) | ((fours & 0x0FFFFFFF00000000L) >>> 4);
    }

    private int damage() {
        damaged = true;
        return 0;
    }
}

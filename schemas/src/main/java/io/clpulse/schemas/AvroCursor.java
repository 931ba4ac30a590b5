package io.clpulse.schemas;

/**
 * Reads Avro's binary encoding in place, which Avro's decoder cannot do for strings. It never throws: after damage it
 * returns harmless values, and {@link #readWholeValue()} says so.
 */
public final class AvroCursor {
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
        long zigzag = 0;
        int at = position;
        for (int shift = 0; shift < Long.SIZE && at < value.length; shift += 7) {
            byte next = value[at++];
            zigzag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                position = at;
                return (zigzag >>> 1) ^ -(zigzag & 1);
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
        long number = 0;
        for (int index = 0; index < bytes; index++) {
            number |= (value[position++] & 0xFFL) << (index * Byte.SIZE);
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

    private int damage() {
        damaged = true;
        return 0;
    }
}

package io.clpulse.executor.piglit;

import java.nio.ByteBuffer;

/**
 * The type of a component. A literal is a number as the file gives it: 64 bits of integer, or a double's bits. Bits are
 * what the device holds, in the low end of a long.
 */
public enum Scalar {
    CHAR(1),
    UCHAR(1),
    SHORT(2),
    USHORT(2),
    INT(4),
    UINT(4),
    LONG(8),
    ULONG(8),
    HALF(2),
    FLOAT(4),
    DOUBLE(8);

    private final int bytes;

    Scalar(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isFloating() {
        return this == HALF || this == FLOAT || this == DOUBLE;
    }

    public boolean isSigned() {
        return this == CHAR || this == SHORT || this == INT || this == LONG;
    }

    long literal(String word) {
        if (isFloating()) {
            return Double.doubleToRawLongBits(Literals.floating(word));
        }
        return isSigned() ? Literals.signed(word) : Literals.unsigned(word);
    }

    long bitsOf(long literal) {
        return switch (this) {
            case HALF -> Halves.narrowAsPiglit(Double.longBitsToDouble(literal));
            case FLOAT -> truncate(Float.floatToRawIntBits((float) Double.longBitsToDouble(literal)));
            default -> truncate(literal);
        };
    }

    long truncate(long bits) {
        return bits << unusedBits() >>> unusedBits();
    }

    /** The value of an integer's bits. */
    public long integer(long bits) {
        return isSigned() ? bits << unusedBits() >> unusedBits() : bits;
    }

    /** The value of a floating-point number's bits. */
    public double floating(long bits) {
        return switch (this) {
            case HALF -> Halves.widen(bits);
            case FLOAT -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    public long get(ByteBuffer memory, int slot) {
        int at = slot * bytes;
        return truncate(
                switch (bytes) {
                    case 1 -> memory.get(at);
                    case 2 -> memory.getShort(at);
                    case 4 -> memory.getInt(at);
                    default -> memory.getLong(at);
                });
    }

    public void put(ByteBuffer memory, int slot, long bits) {
        int at = slot * bytes;
        switch (bytes) {
            case 1 -> memory.put(at, (byte) bits);
            case 2 -> memory.putShort(at, (short) bits);
            case 4 -> memory.putInt(at, (int) bits);
            default -> memory.putLong(at, bits);
        }
    }

    public String describe(long bits) {
        if (!isFloating()) {
            return isSigned() ? Long.toString(integer(bits)) : Long.toUnsignedString(bits);
        }
        String value = this == DOUBLE ? Double.toString(floating(bits)) : Float.toString((float) floating(bits));
        return value + " (0x" + Long.toHexString(bits) + ")";
    }

    private int unusedBits() {
        return Long.SIZE - bytes * Byte.SIZE;
    }
}

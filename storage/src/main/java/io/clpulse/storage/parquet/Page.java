package io.clpulse.storage.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.io.api.Binary;

/** The values of one column over some rows, before they are encoded. */
final class Page {
    private static final int FIRST_CAPACITY = 16;
    private static final int RECENT_BINARIES = 8;

    private final List<Binary> binaries = new ArrayList<>();
    private final BitSet nulls = new BitSet();
    private long[] numbers = new long[0];
    private int rows;
    private int values;

    void addNull() {
        nulls.set(rows++);
    }

    /** A boolean is 0 or 1, and a double is its bits. */
    void addNumber(long number) {
        if (values == numbers.length) {
            numbers = Arrays.copyOf(numbers, Math.max(FIRST_CAPACITY, 2 * values));
        }
        numbers[values++] = number;
        rows++;
    }

    /** Its number is its place in {@link #binaries()}. False when the same object was there already. */
    @SuppressWarnings("ReferenceEquality")
    boolean addBinary(Binary binary) {
        for (int index = binaries.size() - 1; index >= Math.max(0, binaries.size() - RECENT_BINARIES); index--) {
            if (binaries.get(index) == binary) {
                addNumber(index);
                return false;
            }
        }
        addNumber(binaries.size());
        binaries.add(binary);
        return true;
    }

    int rows() {
        return rows;
    }

    /** The rows that are not null. */
    int values() {
        return values;
    }

    boolean isPresent(int row) {
        return !nulls.get(row);
    }

    long number(int index) {
        return numbers[index];
    }

    List<Binary> binaries() {
        return binaries;
    }

    void clear() {
        binaries.clear();
        nulls.clear();
        rows = 0;
        values = 0;
    }
}

package io.clpulse.storage.commit;

import java.util.Arrays;
import java.util.StringJoiner;

/** A set of numbers from 0 to {@code Long.MAX_VALUE - 1}, held as sorted ranges that include both ends. */
public final class Ranges {
    private long[] firsts = new long[1];
    private long[] lasts = new long[1];
    private int count;

    static Ranges parse(String text) {
        Ranges ranges = new Ranges();
        for (String range : text.split(",", -1)) {
            int dash = range.indexOf('-');
            ranges.add(Long.parseLong(range, 0, dash, 10), Long.parseLong(range, dash + 1, range.length(), 10));
        }
        return ranges;
    }

    public void add(long first, long last) {
        if (count > 0 && lasts[count - 1] == first - 1) {
            lasts[count - 1] = last;
            return;
        }
        int from = firstEndingFrom(first - 1);
        int to = from;
        while (to < count && firsts[to] <= last + 1) {
            to++;
        }
        long mergedFirst = from < to ? Math.min(first, firsts[from]) : first;
        long mergedLast = from < to ? Math.max(last, lasts[to - 1]) : last;
        if (count == firsts.length) {
            firsts = Arrays.copyOf(firsts, count * 2);
            lasts = Arrays.copyOf(lasts, count * 2);
        }
        System.arraycopy(firsts, to, firsts, from + 1, count - to);
        System.arraycopy(lasts, to, lasts, from + 1, count - to);
        firsts[from] = mergedFirst;
        lasts[from] = mergedLast;
        count += 1 - (to - from);
    }

    public boolean covers(long first, long last) {
        int index = firstEndingFrom(last);
        return index < count && firsts[index] <= first;
    }

    /** The least member that is at least {@code number}, or -1. */
    public long ceiling(long number) {
        int index = firstEndingFrom(number);
        return index < count ? Math.max(number, firsts[index]) : -1;
    }

    /** The greatest member, or 0 when there is none. */
    public long highest() {
        return count == 0 ? 0 : lasts[count - 1];
    }

    void addAll(Ranges other) {
        for (int index = 0; index < other.count; index++) {
            add(other.firsts[index], other.lasts[index]);
        }
    }

    boolean overlaps(Ranges other) {
        for (int index = 0; index < count; index++) {
            long shared = other.ceiling(firsts[index]);
            if (shared >= 0 && shared <= lasts[index]) {
                return true;
            }
        }
        return false;
    }

    boolean isEmpty() {
        return count == 0;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        for (int index = 0; index < count; index++) {
            text.add(firsts[index] + "-" + lasts[index]);
        }
        return text.toString();
    }

    private int firstEndingFrom(long number) {
        int found = Arrays.binarySearch(lasts, 0, count, number);
        return found >= 0 ? found : -found - 1;
    }
}

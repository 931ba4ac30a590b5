package io.clpulse.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Reads one field's strings. Most were seen a moment ago, and those give the same object again. */
public final class RecentTexts<T> {
    private static final int SLOTS = 128;
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    private static final int LONGEST_KEPT_BYTES = 1024;

    private final Function<String, T> convert;
    private final byte[][] encoded = new byte[SLOTS][0];
    private final List<T> texts;
    private int slot;

    public RecentTexts(Function<String, T> convert) {
        this.convert = convert;
        this.texts = new ArrayList<>(Collections.nCopies(SLOTS, convert.apply("")));
    }

    public T read(AvroCursor cursor) {
        int from = cursor.skipBytes();
        int to = cursor.position();
        byte[] bytes = cursor.bytes();
        if (!isInSlot(bytes, from, to)) {
            slot = slotOf(cursor, from, to);
            if (!isInSlot(bytes, from, to)) {
                return keep(bytes, from, to);
            }
        }
        return texts.get(slot);
    }

    private static int slotOf(AvroCursor cursor, int from, int to) {
        long hash = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            hash = (hash + cursor.fixedAt(at, Math.min(Long.BYTES, to - at))) * MIXER;
        }
        return (int) (hash >>> Long.numberOfLeadingZeros(SLOTS - 1));
    }

    private boolean isInSlot(byte[] bytes, int from, int to) {
        return Arrays.equals(encoded[slot], 0, encoded[slot].length, bytes, from, to);
    }

    private T keep(byte[] bytes, int from, int to) {
        T text = convert.apply(new String(bytes, from, to - from, UTF_8));
        if (to - from <= LONGEST_KEPT_BYTES) {
            encoded[slot] = Arrays.copyOfRange(bytes, from, to);
            texts.set(slot, text);
        }
        return text;
    }
}

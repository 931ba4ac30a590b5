package io.clpulse.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Reads one field's strings. Most were seen a moment ago, and those give the same object again. */
public final class RecentTexts<T> {
    private static final int SLOTS = 127;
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
            slot = 0;
            for (int at = from; at < to; at++) {
                slot = 31 * slot + bytes[at];
            }
            slot = Math.floorMod(slot, SLOTS);
            if (!isInSlot(bytes, from, to)) {
                return keep(bytes, from, to);
            }
        }
        return texts.get(slot);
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

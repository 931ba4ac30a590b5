package io.clpulse.ingest.death;

import static java.util.Objects.checkIndex;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds in one pass which of up to 64 groups of words have a word in a line. A word has five characters or more. */
final class CueIndex {
    private static final int GRAM = 3;
    private static final int STRIDE = 3;
    private static final int SLOT_BITS = 14;

    /** A word, filed under the three characters at that offset. */
    private record Cue(
            String word, int offset, int group, @Nullable Cue next) {}

    private final @Nullable Cue[] slots = new Cue[1 << SLOT_BITS];

    CueIndex(List<List<String>> groups) {
        for (int group = 0; group < groups.size(); group++) {
            checkIndex(group, Long.SIZE);
            for (String word : groups.get(group)) {
                for (int offset = 0; offset < STRIDE; offset++) {
                    int slot = slot(word, offset);
                    slots[slot] = new Cue(word, offset, group, slots[slot]);
                }
            }
        }
    }

    /** A bit for each group. */
    long groupsIn(String line) {
        long groups = 0;
        for (int at = 0; at <= line.length() - GRAM; at += STRIDE) {
            for (Cue cue = slots[slot(line, at)]; cue != null; cue = cue.next()) {
                if (line.startsWith(cue.word(), at - cue.offset())) {
                    groups |= 1L << cue.group();
                }
            }
        }
        return groups;
    }

    private static int slot(String text, int at) {
        int gram = text.charAt(at) << 16 | text.charAt(at + 1) << 8 | text.charAt(at + 2);
        return (gram * 0x9E3779B1) >>> (Integer.SIZE - SLOT_BITS);
    }
}

package io.clpulse.query.questions;

import org.jspecify.annotations.Nullable;

/**
 * A source, log or reproducer that a run refers to.
 *
 * @param sizeBytes null when nothing of it has arrived
 * @param whyMissing a few words for a person; null when it is stored
 */
public record EvidencePiece(
        String hash,
        Availability state,
        @Nullable Long sizeBytes,
        @Nullable String whyMissing) {
    private static final int SHORT_HASH_CHARS = 12;

    /** Whether the archive has it, or else why not. */
    public enum Availability {
        STORED,
        WITHHELD,
        OVERSIZED,
        DAMAGED,
        INCOMPLETE,
        PRUNED
    }

    public static EvidencePiece of(String hash, Availability state, @Nullable Long sizeBytes) {
        return new EvidencePiece(hash, state, sizeBytes, whyMissing(state));
    }

    /** Enough to tell it from the run's others. */
    public String shortHash() {
        return hash.substring(0, Math.min(hash.length(), SHORT_HASH_CHARS));
    }

    /** What it is if it turns out to have no content. Damage to a stored piece shows only when it is read. */
    public EvidencePiece unreadable() {
        return state == Availability.STORED ? of(hash, Availability.DAMAGED, sizeBytes) : this;
    }

    public String whyUnreadable() {
        return String.valueOf(unreadable().whyMissing);
    }

    private static @Nullable String whyMissing(Availability state) {
        return switch (state) {
            case STORED -> null;
            case WITHHELD -> "not sent; evidence leaves its machine only with --send-evidence";
            case OVERSIZED -> "left out, being past the limit on the size of evidence";
            case DAMAGED -> "damaged; the bytes do not fit their hash";
            case INCOMPLETE -> "not received whole";
            case PRUNED -> "pruned";
        };
    }
}

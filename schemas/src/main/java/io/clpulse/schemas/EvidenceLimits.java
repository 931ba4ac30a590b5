package io.clpulse.schemas;

/** The sizes that whoever writes evidence keeps to, and the archive insists on. */
public final class EvidenceLimits {
    /** Of every chunk but a piece's last. It stays under 256 KB even when it does not compress. */
    public static final int CHUNK_BYTES = 240_000;

    /** Of one source, log or reproducer. */
    public static final int PIECE_BYTES = 64 << 20;

    private EvidenceLimits() {}
}

package io.clpulse.ingest.text;

/** How large an input may be. All of these are far above what a harness writes. */
public final class Limits {
    public static final int MIB = 1 << 20;

    public static final int LINE_BYTES = 8 * MIB;

    /** One test's entry in a JSON or XML report. */
    public static final int ENTRY_CHARACTERS = 32 * MIB;

    public static final int NESTING = 100;

    /** The text before the first line that a reader knows. */
    public static final int PREAMBLE_BYTES = 64 * MIB;

    public static final long DECOMPRESSED_BYTES = 16L << 30;

    /** Decompressed bytes for each compressed one, once there are more than {@link #FREELY_DECOMPRESSED_BYTES}. */
    public static final int COMPRESSION_RATIO = 1000;

    public static final int FREELY_DECOMPRESSED_BYTES = 128 * MIB;

    private Limits() {}
}

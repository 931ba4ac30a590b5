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

    /** The files of an artifact that may each be a run. A results folder is one. */
    public static final int ARTIFACT_MEMBERS = 10_000;
    /** All its files and folders, of which an interrupted piglit run has one for each test. */
    public static final int ARTIFACT_ENTRIES = 100_000;
    /** What all its archives unpack to, with their members' own compression undone. */
    public static final long ARTIFACT_BYTES = 4L << 30;

    public static final int ARCHIVE_NESTING = 3;

    private Limits() {}
}

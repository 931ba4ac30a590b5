package io.clpulse.schemas;

/** Numbers the versions of a run's summary. More events give a higher version, and so does the run's end. */
public final class RunVersions {
    private RunVersions() {}

    /** The version that covers the events up to this one. */
    public static long of(long lastSeq, boolean ended) {
        return 2 * lastSeq + (ended ? 1 : 0);
    }

    /** The version of a run that ended after this event. */
    public static long endedAt(long lastSeq) {
        return of(lastSeq, true);
    }

    public static boolean hasEnded(long version) {
        return version % 2 == 1;
    }
}

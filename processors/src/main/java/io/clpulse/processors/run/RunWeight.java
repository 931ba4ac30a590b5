package io.clpulse.processors.run;

import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of the heap that summarising and judging a run takes. It grows with each further test, subtest and cause
 * of failure, and not with repeats.
 */
public final class RunWeight {
    /** What this process can give to one run. */
    public static final long LIMIT_BYTES = limitFor(Runtime.getRuntime().maxMemory());

    private static final long IDLE_BYTES = 128 << 20;
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    private static final int TEST_BYTES = 450;
    private static final int FAILURE_BYTES = 1200;
    private static final int COPIES_OF_A_NAME = 2;
    private static final int COPIES_OF_A_FAILURE = 4;

    private final Set<Long> seen = new HashSet<>();
    private final long limitBytes;
    private long bytes;

    public RunWeight(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Returns the bytes that the verdict adds. Once the run is over its limit, nothing adds any. */
    public long add(Verdict verdict) {
        boolean failed = Statuses.isFailure(verdict.getStatus());
        int cause = failed ? 1 + Math.floorMod(Objects.hashCode(verdict.getMessage()), TestAggregate.MOST_CAUSES) : 0;
        long key = hash(hash(cause, verdict.getTest()), verdict.getSubtest());
        if (isOverLimit() || !seen.add(key)) {
            return 0;
        }
        long chars = chars(verdict.getTest())
                + chars(verdict.getSubtest())
                + chars(Excerpts.ofNullable(verdict.getMessage()))
                + chars(verdict.getLocation())
                + (verdict.getStatus() == Status.PASS ? 0 : chars(verdict.getRerun()));
        long added = failed
                ? FAILURE_BYTES + COPIES_OF_A_FAILURE * (chars + chars(verdict.getArguments()))
                : TEST_BYTES + COPIES_OF_A_NAME * chars;
        bytes += added;
        return added;
    }

    public boolean isOverLimit() {
        return bytes > limitBytes;
    }

    /** The cause and the remedy, for a run that is over its limit. */
    public String excess() {
        return ("the run is over the limit of %d MiB of memory for one run, which it reached at about %d tests and subtests;"
                        + " split it, or give clpulse a larger -Xmx in CLPULSE_JAVA_OPTS")
                .formatted(limitBytes >> 20, seen.size());
    }

    private static long limitFor(long heapBytes) {
        return Math.max(heapBytes / 4, (heapBytes - IDLE_BYTES) / 5 * 3);
    }

    /** Names that differ little often share a String's own hash code. */
    private static long hash(long seed, @Nullable String text) {
        long hash = (seed + 1) * MIXER;
        for (int index = 0; text != null && index < text.length(); index++) {
            hash = Long.rotateLeft(hash ^ text.charAt(index), 29) * MIXER;
        }
        return hash;
    }

    private static long chars(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}

package io.clpulse.executor.trace;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the layer reports. */
sealed interface TraceRecord {
    /** The position of a record that has none, or whose process prints somewhere else. */
    long UNKNOWN_POSITION = -1;

    /** How many bytes the program had printed. */
    default long outputPosition() {
        return UNKNOWN_POSITION;
    }

    /** What a command does; null and zero stand for what it lacks. */
    record Work(
            String command,
            @Nullable String kernel,
            @Nullable String globalSize,
            @Nullable String localSize,
            long sizeBytes) {}

    /** Commands with the same sequence, other than zero, finish in the order of their ids. */
    record Enqueued(long id, @Override long outputPosition, long sequence, Work work) implements TraceRecord {}

    /** A kernel in a command buffer, which ends with the command that enqueued the buffer. */
    record Part(long wholeId, @Override long outputPosition, Work work) implements TraceRecord {}

    /** The command is complete. Its stamps follow, if the process lives long enough. */
    record Finished(long id) implements TraceRecord {}

    /** A stamp that the driver did not give is zero. */
    record Ended(long id, int error, long queuedNs, long submitNs, long startNs, long endNs) implements TraceRecord {}

    record Built(@Override long outputPosition, long durationNs) implements TraceRecord {}

    record Device(Map<Integer, byte[]> answers) implements TraceRecord {
        Optional<byte[]> answer(int query) {
            return Optional.ofNullable(answers.get(query));
        }
    }
}

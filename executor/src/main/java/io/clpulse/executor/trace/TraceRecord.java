package io.clpulse.executor.trace;

import io.clpulse.schemas.avro.ProgramForm;
import java.nio.ByteBuffer;
import java.util.List;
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
    record Enqueued(long id, @Override long outputPosition, long sequence, long program, Work work)
            implements TraceRecord {}

    /** A kernel in a command buffer, which ends with the command that enqueued the buffer. */
    record Part(@Override long outputPosition, long wholeId, long program, Work work) implements TraceRecord {}

    /** The command is complete. Its stamps follow, if the process lives long enough. */
    record Finished(long id) implements TraceRecord {}

    /** A stamp that the driver did not give is zero. */
    record Ended(long id, int error, long queuedNs, long submitNs, long startNs, long endNs) implements TraceRecord {}

    record Built(@Override long outputPosition, long durationNs) implements TraceRecord {}

    /** A part of a long text. Other records give the number of the whole, or zero for none. Its bytes last until the next record is read. */
    record Piece(long text, long offset, long wholeSize, ByteBuffer bytes) implements TraceRecord {}

    /** The digest tells programs apart that have no source. */
    record Created(long number, ProgramForm form, long source, long digest) implements TraceRecord {}

    /** The inputs are the headers of a compilation, or the programs of a link. */
    record BuildBegun(
            @Override long outputPosition, long build, long program, long call, long options, List<Long> inputs)
            implements TraceRecord {}

    record BuildEnded(long build, int error, long log, String kernels) implements TraceRecord {}

    record Refused(@Override long outputPosition, int code, String call) implements TraceRecord {}

    /** The signal is {@link Trace#NO_SIGNAL} for a stack that was asked for. */
    record Stack(@Override long outputPosition, int signal, long call, String frames) implements TraceRecord {}

    record Device(Map<Integer, byte[]> answers) implements TraceRecord {
        Optional<byte[]> answer(int query) {
            return Optional.ofNullable(answers.get(query));
        }
    }
}

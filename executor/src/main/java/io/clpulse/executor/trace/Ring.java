package io.clpulse.executor.trace;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.input.NullInputStream;
import org.jspecify.annotations.Nullable;

/** The reading end of the file that ring.h describes. For one thread. */
final class Ring {
    static final int CAPACITY = 32 << 20;

    private static final long MAGIC = 0x636c70756c736531L;
    private static final int PROCESSES = 64;
    private static final int HEAD = 128;
    private static final int TAIL = 192;
    private static final int DROPPED = 256;
    private static final int OUTPUT_TAKEN = 320;
    private static final int STACK_WANTED = 576;
    private static final int ANSWERS_FOR_STACKS = 640;
    private static final int QUESTIONS = 1024;
    private static final int RECORDS = 4096;
    private static final int PREFIX_BYTES = 16;
    private static final int MAX_BODY_BYTES = 64 << 10;
    private static final int RELEASE_BYTES = 64 << 10;
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final ByteBuffer file;
    private final ByteBuffer body = ByteBuffer.allocate(MAX_BODY_BYTES).order(ByteOrder.nativeOrder());
    private final RecordDecoder decoder = new RecordDecoder();
    private long knownEnd;
    private long released;
    private long tail;
    private long nextTail;
    private long skipped;

    Ring(Path path, int[] deviceQueries) throws IOException {
        // Written out in full: a hole in the file would kill the program with SIGBUS on a full disk.
        try (InputStream zeros = new NullInputStream(RECORDS + CAPACITY + Callers.BYTES)) {
            Files.copy(zeros, path);
        }
        try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, RECORDS + CAPACITY + Callers.BYTES)
                    .order(ByteOrder.nativeOrder());
        }
        for (int index = 0; index < deviceQueries.length; index++) {
            file.putInt(QUESTIONS + index * Integer.BYTES, deviceQueries[index]);
        }
        WORD.setVolatile(file, 0, MAGIC);
    }

    Callers callers() {
        return new Callers(file.slice(RECORDS + CAPACITY, Callers.BYTES).order(ByteOrder.nativeOrder()));
    }

    /** Zero withdraws the request. */
    void wantStackOf(int process) {
        WORD.setVolatile(file, STACK_WANTED, (long) process);
    }

    boolean isStackDue() {
        return word(STACK_WANTED) != 0 && word(ANSWERS_FOR_STACKS) != 0;
    }

    long processes() {
        return word(PROCESSES);
    }

    /** Records that found the ring full, or that their process never finished writing. */
    long dropped() {
        return word(DROPPED) + skipped;
    }

    long unreadBytes() {
        return Math.min(word(HEAD) - tail, CAPACITY);
    }

    void setOutputTaken(long bytes, boolean takingMore) {
        WORD.setVolatile(file, OUTPUT_TAKEN, 2 * bytes + (takingMore ? 1 : 0));
    }

    /** The place after the last record that a writer has begun. */
    long end() {
        knownEnd = tail + unreadBytes();
        return knownEnd;
    }

    boolean isBefore(long place) {
        return tail < place;
    }

    /** The next record, which is before the last {@link #end}; null when it does not become whole in time. */
    @Nullable
    TraceRecord await(long patienceNs) {
        if (!isSealed(tail)) {
            release();
            long startNs = System.nanoTime();
            while (!isSealed(tail)) {
                if (System.nanoTime() - startNs > patienceNs) {
                    return null;
                }
                LockSupport.parkNanos(1);
            }
        }
        int description = offset(tail + Long.BYTES);
        int fieldsSize = file.getChar(description + 2);
        long size = fieldsSize + Integer.toUnsignedLong(file.getInt(description + 4));
        if (size > MAX_BODY_BYTES || tail + PREFIX_BYTES + size > knownEnd) {
            return null;
        }
        int start = offset(tail + PREFIX_BYTES);
        int first = (int) Math.min(size, RECORDS + CAPACITY - start);
        file.get(start, body.array(), 0, first);
        file.get(RECORDS, body.array(), first, (int) size - first);
        nextTail = tail + PREFIX_BYTES + (size + 7) / 8 * 8;
        return decoder.decode(tail, file.getChar(description), body.clear().limit((int) size), fieldsSize);
    }

    /** Moves past the record that {@link #await} gave. */
    void advance() {
        tail = nextTail;
        if (tail - released >= RELEASE_BYTES) {
            release();
        }
    }

    /** Gives what has been read back to the writers. */
    void release() {
        released = tail;
        WORD.setRelease(file, TAIL, tail);
    }

    /** Gives up on a record that is not whole, and moves to the next that is. */
    void skipBroken() {
        long head = end();
        nextTail = tail + Long.BYTES;
        while (nextTail < head && !isSealed(nextTail)) {
            nextTail += Long.BYTES;
        }
        skipped++;
        advance();
    }

    private boolean isSealed(long place) {
        return word(offset(place)) == (place ^ MAGIC);
    }

    private long word(int offset) {
        return (long) WORD.getAcquire(file, offset);
    }

    private static int offset(long place) {
        return RECORDS + (int) (place % CAPACITY);
    }
}

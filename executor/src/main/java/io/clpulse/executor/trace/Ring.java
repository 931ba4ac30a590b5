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
    private static final int STRETCH_BYTES = 1 << 20;
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final ByteBuffer file;
    private final ByteBuffer body = ByteBuffer.allocate(MAX_BODY_BYTES).order(ByteOrder.nativeOrder());
    private final RecordDecoder decoder = new RecordDecoder();
    private final Backlog backlog = new Backlog();
    /** The records from the tail to here are in the backlog. */
    private long backlogEnd;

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

    boolean isFillingUp() {
        return usedBytes() > CAPACITY / 4 * 3;
    }

    /** Moves what is past half of it to the backlog, which costs far less than reading it. */
    void makeRoom() {
        boolean moved = true;
        while (moved && usedBytes() > CAPACITY / 2 && !Backlog.isFull()) {
            moved = moveStretch();
        }
    }

    void setOutputTaken(long bytes, boolean takingMore) {
        WORD.setVolatile(file, OUTPUT_TAKEN, 2 * bytes + (takingMore ? 1 : 0));
    }

    /** The place after the last record that a writer has begun. */
    long end() {
        knownEnd = oldestPlace() + usedBytes();
        return knownEnd;
    }

    boolean isBefore(long place) {
        return tail < place;
    }

    /** The next record, which is before the last {@link #end}; null when it does not become whole in time. */
    @Nullable
    TraceRecord await(long patienceNs) {
        Backlog.Stretch stretch = backlog.oldest();
        if (stretch != null) {
            return read(stretch);
        }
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
        long size = bodySize(file, description);
        if (size > MAX_BODY_BYTES || tail + PREFIX_BYTES + size > knownEnd) {
            return null;
        }
        copy(tail + PREFIX_BYTES, body.array(), (int) size);
        return decode(file, description, size);
    }

    /** Moves past the record that {@link #await} gave. */
    void advance() {
        tail = nextTail;
        Backlog.Stretch stretch = backlog.oldest();
        if (stretch != null && tail == stretch.end()) {
            backlog.removeOldest();
            // A writer waits only so long for room.
            makeRoom();
        }
        if (tail - released >= RELEASE_BYTES) {
            release();
        }
    }

    /** Gives what has been read back to the writers. */
    void release() {
        released = oldestPlace();
        WORD.setRelease(file, TAIL, released);
    }

    /** Gives up on a record that is not whole, and moves to the next that is. */
    void skipBroken() {
        if (backlog.oldest() == null) {
            long head = end();
            nextTail = tail + Long.BYTES;
            while (nextTail < head && !isSealed(nextTail)) {
                nextTail += Long.BYTES;
            }
        }
        skipped++;
        advance();
    }

    /** Of the records that still take room in the file. */
    private long oldestPlace() {
        return Math.max(tail, backlogEnd);
    }

    private long usedBytes() {
        return Math.max(0, Math.min(word(HEAD) - oldestPlace(), CAPACITY));
    }

    /** False if the oldest record is not whole. */
    private boolean moveStretch() {
        long from = oldestPlace();
        long to = from;
        while (to - from < STRETCH_BYTES && isSealed(to)) {
            long size = bodySize(file, offset(to + Long.BYTES));
            if (size > MAX_BODY_BYTES) {
                break;
            }
            to += lengthOf(size);
        }
        if (to > from) {
            byte[] records = new byte[(int) (to - from)];
            copy(from, records, records.length);
            backlog.add(from, records);
            backlogEnd = to;
            release();
        }
        return to > from;
    }

    /** The program may have scribbled on the stretch while it was moved. */
    private @Nullable TraceRecord read(Backlog.Stretch stretch) {
        ByteBuffer records = stretch.records();
        int description = (int) (tail - stretch.place()) + Long.BYTES;
        long size = tail + PREFIX_BYTES > stretch.end() ? Long.MAX_VALUE : bodySize(records, description);
        if (size > MAX_BODY_BYTES || tail + lengthOf(size) > stretch.end()) {
            nextTail = stretch.end();
            return null;
        }
        records.get(description + Long.BYTES, body.array(), 0, (int) size);
        return decode(records, description, size);
    }

    private @Nullable TraceRecord decode(ByteBuffer records, int description, long size) {
        nextTail = tail + lengthOf(size);
        return decoder.decode(
                tail, records.getChar(description), body.clear().limit((int) size), records.getChar(description + 2));
    }

    private void copy(long place, byte[] target, int count) {
        int start = offset(place);
        int first = Math.min(count, RECORDS + CAPACITY - start);
        file.get(start, target, 0, first);
        file.get(RECORDS, target, first, count - first);
    }

    private static long bodySize(ByteBuffer records, int description) {
        return records.getChar(description + 2) + Integer.toUnsignedLong(records.getInt(description + 4));
    }

    private static long lengthOf(long bodySize) {
        return PREFIX_BYTES + (bodySize + 7) / 8 * 8;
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

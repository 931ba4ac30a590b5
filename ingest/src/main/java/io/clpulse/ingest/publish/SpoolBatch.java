package io.clpulse.ingest.publish;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whole blocks from a spool that may still be growing. Bytes are read first and parsed afterwards, so that a disk which
 * fails to give them is never taken for the spool's end.
 *
 * @param events Kafka values, in order
 * @param end the position to read from next
 * @param isFull whether it stops for its size, and not for want of blocks
 */
public record SpoolBatch(List<byte[]> events, long end, boolean isFull) {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolBatch.class);
    private static final int TARGET_BYTES = 512 * 1024;
    private static final int LARGEST_BLOCK_BYTES = 2 * SpoolEntries.LARGEST_VALUE_BYTES;
    /** It holds the writer's schema. */
    private static final int LARGEST_HEADER_BYTES = 64 * 1024;

    private static final int LARGEST_FRAME_BYTES = 20;

    /**
     * Reads from 0 or from an earlier batch's end. Stops before a block that is half written or damaged, and throws if
     * the file cannot be read.
     */
    public static SpoolBatch read(Spool spool, long start) throws IOException {
        try (SeekableByteChannel file = Files.newByteChannel(spool.file())) {
            return read(file, start);
        }
    }

    static SpoolBatch read(SeekableByteChannel file, long start) throws IOException {
        List<byte[]> events = new ArrayList<>();
        byte[] announcement = null;
        long end = start;
        try {
            if (start == 0) {
                byte[] opening = bytesAt(file, 0, LARGEST_HEADER_BYTES);
                Header header = parse(() -> header(opening));
                announcement = header.announcement();
                end = header.bytes();
            }
            while (end - start < TARGET_BYTES && end < file.size()) {
                end = readBlock(file, end, events);
            }
        } catch (NotWholeException e) {
            LOG.debug("A spool has no whole block after byte {}", end, e);
        }
        if (announcement != null && !events.isEmpty() && !WriterSchemas.isKnown(Codec.fingerprintOf(events.get(0)))) {
            learn(announcement);
        }
        return new SpoolBatch(events, end, end - start >= TARGET_BYTES);
    }

    /** Returns the block's end. Avro's own reader believes a damaged block's frame, and would allocate any size. */
    private static long readBlock(SeekableByteChannel file, long start, List<byte[]> events)
            throws IOException, NotWholeException {
        byte[] opening = bytesAt(file, start, LARGEST_FRAME_BYTES);
        Frame frame = parse(() -> frame(opening));
        long end = start + frame.ownBytes() + frame.contentBytes() + DataFileConstants.SYNC_SIZE;
        if (end > file.size()) {
            throw new NotWholeException(new IOException("a block claims to end at byte " + end));
        }
        byte[] content = bytesAt(file, start + frame.ownBytes(), frame.contentBytes());
        events.addAll(parse(() -> entries(content, frame.events())));
        return end;
    }

    /** Fewer where the file ends. */
    private static byte[] bytesAt(SeekableByteChannel file, long position, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count);
        file.position(position);
        for (int read = 0; read >= 0 && bytes.hasRemaining(); ) {
            read = file.read(bytes);
        }
        return bytes.hasRemaining() ? Arrays.copyOf(bytes.array(), bytes.position()) : bytes.array();
    }

    private static <T> T parse(Callable<T> parser) throws NotWholeException {
        try {
            return parser.call();
        } catch (Exception e) {
            throw new NotWholeException(e);
        }
    }

    private static void learn(byte[] announcement) {
        try {
            WriterSchemas.learn(announcement);
        } catch (InputException e) {
            LOG.warn("A spool's events stay unknown: {}", e.getMessage());
        }
    }

    private static Header header(byte[] opening) throws IOException {
        try (DataFileReader<byte[]> header =
                new DataFileReader<>(new SeekableByteArrayInput(opening), new SpoolEntries())) {
            return new Header(header.previousSync(), header.getMeta(WriterSchemas.HEADER));
        }
    }

    private static Frame frame(byte[] opening) throws IOException {
        BinaryDecoder frame = DecoderFactory.get().binaryDecoder(opening, null);
        long count = frame.readLong();
        long size = frame.readLong();
        if (size < 1 || size > LARGEST_BLOCK_BYTES) {
            throw new IOException("a block claims " + size + " bytes");
        }
        return new Frame(opening.length - frame.inputStream().available(), count, (int) size);
    }

    private static List<byte[]> entries(byte[] block, long count) throws IOException {
        BinaryDecoder content = DecoderFactory.get().binaryDecoder(block, null);
        SpoolEntries entries = new SpoolEntries();
        List<byte[]> events = new ArrayList<>();
        while (!content.isEnd()) {
            events.add(entries.read(null, content));
        }
        if (events.size() != count) {
            throw new IOException("a block claims %d events and has %d".formatted(count, events.size()));
        }
        return events;
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Header(long bytes, byte @Nullable [] announcement) {}

    private record Frame(int ownBytes, long events, int contentBytes) {}

    /** The bytes were read, and are half written or damaged. */
    private static final class NotWholeException extends Exception {
        private static final long serialVersionUID = 1;

        NotWholeException(Exception cause) {
            super(cause);
        }
    }
}

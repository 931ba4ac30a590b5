package io.clpulse.ingest.publish;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whole blocks from a spool that may still be growing.
 *
 * @param events Kafka values, in order
 * @param end the position to read from next
 * @param isFull whether it stops for its size, and not for want of blocks
 */
public record SpoolBatch(List<byte[]> events, long end, boolean isFull) {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolBatch.class);
    private static final int TARGET_BYTES = 512 * 1024;
    private static final int LARGEST_BLOCK_BYTES = 2 * SpoolEntries.LARGEST_VALUE_BYTES;

    /** Reads from 0 or from an earlier batch's end. Stops before a block that is half written or damaged. */
    public static SpoolBatch read(Spool spool, long start) throws IOException {
        List<byte[]> events = new ArrayList<>();
        long end = start;
        FileChannel file = FileChannel.open(spool.file());
        try (file) {
            end = start > 0 ? start : firstBlock(spool);
            file.position(end);
            while (end - start < TARGET_BYTES && end < file.size()) {
                events.addAll(readBlock(file));
                end = file.position();
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("{} has no whole block after byte {}", spool.file(), end, e);
        }
        return new SpoolBatch(events, end, end - start >= TARGET_BYTES);
    }

    private static long firstBlock(Spool spool) throws IOException {
        try (SeekableFileInput input = new SeekableFileInput(spool.file().toFile());
                DataFileReader<byte[]> header = new DataFileReader<>(input, new SpoolEntries())) {
            return header.previousSync();
        }
    }

    /** Avro's own reader believes a damaged block's header, and would allocate any size. */
    private static List<byte[]> readBlock(FileChannel file) throws IOException {
        Decoder framing = DecoderFactory.get().directBinaryDecoder(Channels.newInputStream(file), null);
        long count = framing.readLong();
        long size = framing.readLong();
        if (size < 1 || size > Math.min(LARGEST_BLOCK_BYTES, file.size() - file.position())) {
            throw new EOFException("a block claims " + size + " bytes");
        }
        byte[] block = new byte[(int) size + DataFileConstants.SYNC_SIZE];
        framing.readFixed(block);
        BinaryDecoder content = DecoderFactory.get().binaryDecoder(block, 0, (int) size, null);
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
}

package io.clpulse.ingest.publish;

import java.io.File;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whole blocks from a spool that may still be growing.
 *
 * @param events Kafka values, in order
 * @param end the position to read from next
 */
public record SpoolBatch(List<byte[]> events, long end) {
    private static final Logger LOG = LoggerFactory.getLogger(SpoolBatch.class);
    private static final int TARGET_BYTES = 512 * 1024;
    private static final int LARGEST_BLOCK_BYTES = 2 * SpoolEntries.LARGEST_VALUE_BYTES;

    /** Reads from 0 or from an earlier batch's end. Stops before a block that is half written or damaged. */
    public static SpoolBatch read(Spool spool, long start) throws IOException {
        List<byte[]> events = new ArrayList<>();
        int whole = 0;
        long end = start;
        File file = spool.file().toFile();
        SeekableFileInput input = new SeekableFileInput(file);
        try (input;
                FileChannel ahead = FileChannel.open(spool.file());
                DataFileReader<byte[]> reader = new DataFileReader<>(input, new SpoolEntries())) {
            if (start > 0) {
                reader.seek(start);
            }
            end = reader.previousSync();
            while (end - start < TARGET_BYTES && startsBlock(ahead.position(end)) && reader.hasNext()) {
                for (long left = reader.getBlockCount(); left > 0; left--) {
                    events.add(reader.next());
                }
                whole = events.size();
                end = reader.previousSync();
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("{} has no whole block after byte {}", file, end, e);
        }
        return new SpoolBatch(events.subList(0, whole), end);
    }

    /** Avro believes a block's header: it would allocate any size, and never get past a negative count. */
    private static boolean startsBlock(FileChannel spool) throws IOException {
        long left = spool.size() - spool.position();
        Decoder header = DecoderFactory.get().directBinaryDecoder(Channels.newInputStream(spool), null);
        return left > 0 && header.readLong() > 0 && header.readLong() < Math.min(left, LARGEST_BLOCK_BYTES);
    }
}

package io.clpulse.ingest.publish;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableFileInput;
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

    /** Reads from 0 or from an earlier batch's end. Stops before a block that is half written or damaged. */
    public static SpoolBatch read(Spool spool, long start) throws IOException {
        List<byte[]> events = new ArrayList<>();
        int whole = 0;
        long end = start;
        File file = spool.file().toFile();
        SeekableFileInput input = new SeekableFileInput(file);
        try (input;
                DataFileReader<byte[]> reader = new DataFileReader<>(input, new SpoolEntries())) {
            if (start > 0) {
                reader.seek(start);
            }
            end = reader.previousSync();
            while (end - start < TARGET_BYTES && reader.hasNext()) {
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
}

package io.clpulse.ingest.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.management.ThreadMXBean;
import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Severity;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.avro.file.DataFileConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
    @TempDir
    Path folder;

    private final List<byte[]> written = new ArrayList<>();
    /** For each size that the file had after a flush, the number of events in it. */
    private final TreeMap<Long, Integer> flushed = new TreeMap<>(Map.of(0L, 0));

    @Test
    void spoolCutAtAnyByteGivesEveryWholeBlockAndNothingElse() throws IOException {
        Spool spool = write(new Random(1), 4, 20);
        byte[] whole = Files.readAllBytes(spool.file());
        for (int size = whole.length; size >= 0; size--) {
            Files.write(spool.file(), Arrays.copyOf(whole, size));
            assertThat(readAll(spool))
                    .as("cut at %d", size)
                    .containsExactlyElementsOf(
                            written.subList(0, flushed.floorEntry((long) size).getValue()));
        }
    }

    @Test
    void damagedByteNeverChangesAnEventNorLosesAnEarlierBlock() throws IOException {
        Random random = new Random(2);
        Spool spool = write(random, 3, 20);
        byte[] whole = Files.readAllBytes(spool.file());
        for (int place = 0; place < whole.length; place++) {
            byte[] damaged = whole.clone();
            damaged[place] ^= (byte) (1 + random.nextInt(255));
            Files.write(spool.file(), damaged);
            List<byte[]> read = readAll(spool);
            assertThat(read)
                    .as("damaged at %d", place)
                    .hasSizeGreaterThanOrEqualTo(
                            flushed.floorEntry((long) place).getValue())
                    .containsExactlyElementsOf(written.subList(0, read.size()));
        }
    }

    @Test
    void blockThatClaimsGigabytesIsTakenAsDamage() throws IOException {
        Spool spool = write(new Random(3), 2, 20);
        Files.write(
                spool.file(),
                new byte[] {2, (byte) 0x80, (byte) 0x80, (byte) 0x80, (byte) 0xFF, 0x0F, 1, 2, 3},
                StandardOpenOption.APPEND);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = threads.getCurrentThreadAllocatedBytes();

        assertThat(readAll(spool)).containsExactlyElementsOf(written);
        assertThat(threads.getCurrentThreadAllocatedBytes() - allocated).isLessThan(100_000_000);
    }

    @Test
    void readErrorAtAnyByteIsThrownAndNeverTakenForTheEnd() throws IOException {
        Spool spool = write(new Random(6), 4, 20);
        for (long place = 0; place < Files.size(spool.file()) - DataFileConstants.SYNC_SIZE; place++) {
            try (SeekableByteChannel file = failingAt(place, Files.newByteChannel(spool.file()))) {
                long start = place < flushed.higherKey(0L) ? 0 : flushed.higherKey(0L);
                if (flushed.higherKey(place) - place > DataFileConstants.SYNC_SIZE) {
                    assertThatIOException()
                            .as("at %d", place)
                            .isThrownBy(() -> SpoolBatch.read(file, start))
                            .withMessage("Input/output error");
                }
            }
        }
    }

    @Test
    void spoolInAFolderThatCannotBeReadHasNotGone() throws IOException {
        Path loop = folder.resolve("loop");
        Files.createSymbolicLink(loop, loop);
        Spool spool = new Spool(loop, "run");

        assertThat(spool.exists()).isTrue();
        assertThatIOException().isThrownBy(spool::hasWriter);
        assertThatIOException().isThrownBy(spool::address);
    }

    @Test
    void largeSpoolComesInBoundedBatches() throws IOException {
        Spool spool = write(new Random(4), 100, 20_000);

        assertThat(SpoolBatch.read(spool, 0).end()).isBetween(1L, 700_000L);
        assertThat(readAll(spool)).containsExactlyElementsOf(written);
    }

    @Test
    void spoolHasAWriterUntilItIsClosed() throws IOException {
        Spool spool = new Spool(folder, "run");
        try (SpoolWriter writer = new SpoolWriter(spool, SpoolAddress.LOCAL)) {
            assertThat(writer.file()).exists();
            assertThat(spool.hasWriter()).isTrue();
        }
        assertThat(spool.hasWriter()).isFalse();
        assertThat(Spool.list(folder)).containsExactly(spool);
    }

    @Test
    void lockFileOfADeadWriterIsNoWriter() throws IOException {
        Spool spool = write(new Random(5), 1, 20);
        Files.createFile(spool.lockFile());

        assertThat(spool.hasWriter()).isFalse();
        assertThat(spool.lockFile()).doesNotExist();
    }

    private Spool write(Random random, int blocks, int longestMessage) throws IOException {
        Spool spool = new Spool(folder, "run");
        Codec<Event> codec = Codec.events();
        try (SpoolWriter writer = new SpoolWriter(spool, SpoolAddress.LOCAL)) {
            for (int block = 0; block < blocks; block++) {
                for (int left = random.nextInt(3); left >= 0; left--) {
                    Event event = new Event(
                            "run",
                            (long) written.size(),
                            Instant.EPOCH,
                            Payloads.notice(Severity.INFO, "x".repeat(random.nextInt(longestMessage))));
                    writer.append(event);
                    written.add(codec.encode(event));
                }
                writer.flush();
                flushed.put(Files.size(spool.file()), written.size());
            }
        }
        return spool;
    }

    private static SeekableByteChannel failingAt(long place, SeekableByteChannel file) {
        return (SeekableByteChannel) Proxy.newProxyInstance(
                SpoolTest.class.getClassLoader(),
                new Class<?>[] {SeekableByteChannel.class},
                (proxy, method, arguments) -> {
                    long before = file.position();
                    Object result = method.invoke(file, arguments);
                    if (method.getName().equals("read") && before <= place && place < file.position()) {
                        throw new IOException("Input/output error");
                    }
                    return result;
                });
    }

    private static List<byte[]> readAll(Spool spool) throws IOException {
        List<byte[]> events = new ArrayList<>();
        for (SpoolBatch batch = SpoolBatch.read(spool, 0);
                !batch.events().isEmpty();
                batch = SpoolBatch.read(spool, batch.end())) {
            events.addAll(batch.events());
        }
        return events;
    }
}

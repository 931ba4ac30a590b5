package io.clpulse.executor.trace;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.Measurement;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plays the layer's part, following ring.h. */
class RingTest {
    private static final long MAGIC = 0x636c70756c736531L;
    private static final int PROCESSES = 64;
    private static final int HEAD = 128;
    private static final int TAIL = 192;
    private static final int RECORDS = 4096;
    private static final int BUILD_BYTES = 32;

    private final CollectingSink sink = new CollectingSink();
    private Trace trace;
    private ByteBuffer file;
    private int head;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        trace = Trace.open(folder, folder.resolve("output"), sink, new EvidenceWriter(sink));
        try (FileChannel channel = FileChannel.open(folder.resolve("ring"), READ, WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size())
                    .order(ByteOrder.nativeOrder());
        }
        file.putLong(PROCESSES, 1);
    }

    @Test
    void aRecordWaitsUntilTheOutputBeforeItHasBeenRead() {
        writeBuild(10, 1);
        writeBuild(20, 2);

        trace.drain(20, new LaunchOwner("first", null, 1, false));
        trace.drain(21, new LaunchOwner("second", null, 1, false));

        assertThat(sink.all(Measurement.class)).extracting(Measurement::getTest).containsExactly("first", "second");
    }

    @Test
    void aWriterKilledInMidRecordCostsThatRecordAlone() {
        writeBuild(0, 1);
        head += 96;
        writeBuild(0, 2);

        trace.drainAll(LaunchOwner.NONE);
        Trace.report(List.of(trace), sink);

        assertThat(sink.all(Measurement.class))
                .extracting(Measurement::getValue)
                .containsExactly(1.0, 2.0);
        assertThat(sink.info().getProperties()).containsEntry("trace_dropped", "1");
    }

    @Test
    void aProgramThatScribblesOnTheRingCannotStopTheReader() {
        Random random = new Random(4);
        for (int round = 0; round < 500; round++) {
            int start = head;
            for (int count = 0; count < 20; count++) {
                writeBuild(0, 1);
            }
            for (int count = 0; count < 10; count++) {
                file.put(RECORDS + start + random.nextInt(head - start), (byte) random.nextInt());
            }
            trace.drainAll(LaunchOwner.NONE);
        }
        head += Long.BYTES * 2048;
        writeBuild(0, 42);

        trace.drainAll(LaunchOwner.NONE);

        assertThat(sink.all(Measurement.class))
                .last()
                .extracting(Measurement::getValue)
                .isEqualTo(42.0);
    }

    @Test
    void aBurstLargerThanTheRingWaitsInMemoryAndComesOutWholeAndInOrder() {
        int count = Ring.CAPACITY / BUILD_BYTES * 5 / 4;
        for (int index = 0; index < count; index++) {
            writeBuild(index, index);
            if (index % 10_000 == 0) {
                trace.makeRoom();
                assertThat(trace.isFillingUp()).isFalse();
                assertThat(head - file.getLong(TAIL)).isLessThanOrEqualTo(Ring.CAPACITY / 2);
            }
        }
        assertThat(sink.all(Measurement.class)).isEmpty();

        trace.drain(7, new LaunchOwner("first", null, 1, false));
        assertThat(sink.all(Measurement.class)).hasSize(7);
        trace.drainAll(LaunchOwner.NONE);

        assertThat(sink.all(Measurement.class).stream()
                        .mapToInt(built -> (int) built.getValue())
                        .toArray())
                .isEqualTo(IntStream.range(0, count).toArray());
    }

    @Test
    void aRecordThatIsNotWholeStaysInTheRingWithAllThatFollow() {
        writeBuild(0, 1);
        head += BUILD_BYTES;
        while (!trace.isFillingUp()) {
            writeBuild(1, 2);
        }

        trace.makeRoom();

        assertThat(file.getLong(TAIL)).isEqualTo(BUILD_BYTES);
        trace.drain(1, LaunchOwner.NONE);
        Trace.report(List.of(trace), sink);
        assertThat(sink.all(Measurement.class)).hasSize(1);
        assertThat(sink.info().getProperties()).containsEntry("trace_dropped", "1");
    }

    private void writeBuild(long outputPosition, long durationNs) {
        file.position(RECORDS + head % Ring.CAPACITY)
                .putLong(head ^ MAGIC)
                .putShort((short) 3)
                .putShort((short) 16)
                .putInt(0)
                .putLong(outputPosition)
                .putLong(durationNs);
        head += BUILD_BYTES;
        file.putLong(HEAD, head);
    }
}

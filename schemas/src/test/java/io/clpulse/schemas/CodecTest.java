package io.clpulse.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CodecTest {
    private static final int HEADER_BYTES = 10;
    /** One billion, as an Avro length. */
    private static final byte[] HUGE = {(byte) 0x80, (byte) 0xA8, (byte) 0xD6, (byte) 0xB9, 0x07};

    private final Codec<Event> codec = Codec.events();
    private final Event event =
            new Event("run", 7L, Instant.ofEpochMilli(1234), Payloads.verdict("größe", "x", 2, Status.CRASH));

    @Test
    void valuesAreAvrosOwnSingleObjectEncoding() throws IOException, UndecodableException {
        byte[] value = codec.encode(event);

        assertThat(ByteBuffer.wrap(value)).isEqualTo(event.toByteBuffer());
        assertThat(codec.decode(value)).isEqualTo(event);
    }

    @Test
    void anotherTopicsValueIsRefusedByItsFingerprint() {
        assertThatThrownBy(() -> Codec.summaries().decode(codec.encode(event)))
                .hasMessageStartingWith("unknown Summary schema with fingerprint");
    }

    @Test
    void aValueCutAnywhereOrWithBytesAfterItIsRefused() {
        byte[] value = codec.encode(event);
        for (int length = 0; length <= value.length + 2; length++) {
            byte[] wrong = Arrays.copyOf(value, length);
            if (length != value.length) {
                assertThatThrownBy(() -> codec.decode(wrong)).isInstanceOf(UndecodableException.class);
            }
        }
        assertThatThrownBy(() -> codec.decode(null)).hasMessage("not Avro single-object encoding");
    }

    @Test
    void garbageLeavesTheCodecAbleToReadTheNextValue() throws UndecodableException {
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 5_000; trial++) {
            byte[] value = codec.encode(event);
            value[random.nextInt(HEADER_BYTES, value.length)] = (byte) random.nextInt();
            try {
                codec.decode(value);
            } catch (UndecodableException e) {
                refused++;
            }
            assertThat(codec.decode(codec.encode(event))).isEqualTo(event);
        }
        assertThat(refused).isGreaterThan(1_000);
    }

    @Test
    void aClaimedLengthTakesNoMemory() {
        byte[] list =
                Codec.summaries().encode(new Summary("run", 1L, 0, 1, Instant.EPOCH, new TestSummaries(List.of())));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        assertThatThrownBy(() -> codec.decode(withHugeLength(codec.encode(event), HEADER_BYTES)))
                .isInstanceOf(UndecodableException.class);
        assertThatThrownBy(() -> Codec.summaries().decode(withHugeLength(list, list.length - 1)))
                .isInstanceOf(UndecodableException.class);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000_000);
    }

    private static byte[] withHugeLength(byte[] value, int at) {
        return ByteBuffer.allocate(at + HUGE.length).put(value, 0, at).put(HUGE).array();
    }
}

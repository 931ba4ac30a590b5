package io.clpulse.server.web.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.server.web.Samples;
import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BatcherTest {
    private final FollowedPartitions layout =
            new FollowedPartitions(1, List.of(new FollowedPartitions.Slot(Topic.EVENTS, 0)));
    private final Batcher batcher = new Batcher(layout, new Cursor(1, new long[] {0}), new RecentRuns());

    @Test
    void aResentRunIsNotRepeated() {
        LongStream.of(0, 1, 2, 0, 1, 2, 3).forEach(this::addVerdict);
        assertThat(sent("\"test\":\"(.*?)\"")).containsExactly("t0", "t1", "t2", "t3");
    }

    @Test
    void aResendFillsAHole() {
        LongStream.of(0, 2, 0, 1, 2).forEach(this::addVerdict);
        assertThat(sent("\"test\":\"(.*?)\"")).containsExactly("t0", "t2", "t1", "t2");
    }

    @Test
    void manyLaunchesMakeOneProgressEvent() {
        IntStream.range(0, 100).forEach(seq -> add(seq, Samples.launch("t", 1, "k" + seq, 5)));
        assertThat(sent("\"kernel\":\"(.*?)\"")).containsExactly("k99");
    }

    @Test
    void aTestsNameCannotForgeAnEvent() {
        add(0, Samples.pass("x\n\nevent: judged\rdata: {}", 1));
        assertThat(sent("(?m)^event: (.*)")).containsExactly("verdict");
    }

    @Test
    void aForeignRecordIsPassedOver() {
        assertThat(batcher.add(0, 41, new byte[] {1, 2, 3})).isFalse();
        assertThat(batcher.take().to().offset(0)).isEqualTo(42);
    }

    private void addVerdict(long seq) {
        add(seq, Samples.pass("t" + seq, 1));
    }

    private void add(long seq, Object payload) {
        batcher.add(0, batcher.offset(0), Codec.events().encode(new Event("run", seq, Instant.EPOCH, payload)));
    }

    private List<String> sent(String pattern) {
        Buffer text = batcher.take().text();
        return Pattern.compile(pattern)
                .matcher(text.toString())
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}

package io.clpulse.ingest.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.EvidenceChunk;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EvidenceWriterTest {
    private final CollectingSink sink = new CollectingSink();

    @Test
    void contentIsGivenOnceUnderItsSha256() {
        EvidenceWriter writer = new EvidenceWriter(sink);

        assertThat(writer.write("abc"))
                .isEqualTo(writer.write("abc"))
                .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(sink.all(EvidenceChunk.class)).hasSize(1).noneMatch(EvidenceChunk::getSendable);
    }

    @Test
    void chunksStaySmallAndWhatIsPastTheRunsLimitIsOnlyNamed() {
        EvidenceWriter writer = new EvidenceWriter(sink, 700_000);
        byte[] noise = new byte[500_000];
        new Random(1).nextBytes(noise);
        writer.write(noise);
        assertThat(sink.all(EvidenceChunk.class))
                .hasSize(3)
                .allMatch(chunk -> chunk.getGzip().remaining() < 256_000);

        noise[0]++;
        String hash = writer.write(noise);

        assertThat(sink.all(EvidenceChunk.class))
                .hasSize(4)
                .endsWith(new EvidenceChunk(hash, 500_000L, 0L, null, false, true));
    }
}

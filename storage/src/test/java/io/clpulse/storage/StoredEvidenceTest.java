package io.clpulse.storage;

import static io.clpulse.schemas.EvidenceLimits.CHUNK_BYTES;
import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.Records.TIME;
import static io.clpulse.storage.Records.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.Heartbeat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredEvidenceTest {
    private static final Retention FROM_NEXT_DAY =
            new Retention(Set.of("evidence"), LocalDate.of(2025, 3, 5), run -> false);

    private final Random random = new Random(1);
    private Archive archive;
    private Database database;

    @BeforeEach
    void open(@TempDir Path directory) {
        archive = Archive.open(directory.resolve("archive"));
        database = archive.openDatabase();
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aPieceIsStoredOnceWhateverTheOrderRepeatsAndLostBatches() throws IOException {
        List<String> hashes = new ArrayList<>();
        for (int size : List.of(0, 1, CHUNK_BYTES, CHUNK_BYTES + 1, 3 * CHUNK_BYTES)) {
            byte[] content = noise(size);
            hashes.add(ContentHash.of(content));
            List<byte[]> events = new ArrayList<>();
            for (String run : List.of("a" + size, "a" + size, "b" + size)) {
                events.addAll(List.of(events(run, chunks(content))));
            }
            Collections.shuffle(events, random);
            for (int at = 0; at < events.size(); at++) {
                try (PartitionWriter dying = archive.writer(EVENTS, "first", 0)) {
                    Records.append(
                            dying,
                            events.subList(at, random.nextInt(at, events.size()))
                                    .toArray(byte[][]::new));
                }
                Records.store(archive, EVENTS, events.get(at));
            }
            assertThat(database.evidence().verified(ContentHash.of(content)).orElseThrow())
                    .hasBinaryContent(content);
        }

        assertThat(files()).containsExactlyInAnyOrderElementsOf(hashes);
        assertThat(Records.rows(database, "SELECT state, count(*) FROM evidence_chunks GROUP BY ALL"))
                .containsExactly("[sent, 16]");
    }

    @Test
    void aChunkThatFitsNoHashIsRecordedAndStoresNothing() throws IOException {
        EvidenceChunk sound = chunks(noise(10)).get(0);
        String hash = sound.getHash();
        ByteBuffer gzip = sound.getGzip();
        ByteBuffer swelling = gzip(new byte[4 * CHUNK_BYTES], 0, 4 * CHUNK_BYTES);
        List<EvidenceChunk> chunks = List.of(
                new EvidenceChunk(hash, 10L, 0L, null, false, false),
                new EvidenceChunk(hash, 10L, 0L, null, false, true),
                new EvidenceChunk(hash, EvidenceLimits.PIECE_BYTES + 1L, 0L, gzip, false, false),
                new EvidenceChunk("0".repeat(64), 10L, 0L, gzip, false, false),
                new EvidenceChunk("../../outside", CHUNK_BYTES + 10L, (long) CHUNK_BYTES, gzip, false, false),
                new EvidenceChunk(hash, 10L, -1L, gzip, false, false),
                new EvidenceChunk(hash, 11L, 0L, gzip, false, false),
                new EvidenceChunk(hash, 10L, 0L, ByteBuffer.allocate(10), false, false),
                new EvidenceChunk(hash, 4L * CHUNK_BYTES, 0L, swelling, false, false));

        Records.store(archive, EVENTS, events("r", chunks));

        assertThat(database.list(Sql.of("FROM evidence_chunks ORDER BY seq"), row -> row.text("state")))
                .startsWith("withheld", "oversized", "oversized")
                .filteredOn("damaged"::equals)
                .hasSize(6);
        assertThat(archive.directory().resolve("_evidence")).doesNotExist();
        assertThat(database.evidence().holds("../_format")).isFalse();
    }

    @Test
    void oneRunsWrongPartSpoilsNoOtherRunsCopy() throws IOException {
        byte[] content = noise(CHUNK_BYTES + 5);
        List<EvidenceChunk> wrong = chunks(content);
        wrong.get(0).setGzip(gzip(new byte[CHUNK_BYTES], 0, CHUNK_BYTES));
        Records.store(archive, EVENTS, events("bad", wrong));
        assertThat(database.evidence().holds(ContentHash.of(content))).isFalse();
        assertThat(Records.rows(database, "SELECT state FROM evidence_chunks WHERE seq = 1"))
                .containsExactly("[damaged]");

        Records.store(archive, EVENTS, events("good", chunks(content)));

        Path file = database.evidence().verified(ContentHash.of(content)).orElseThrow();
        Files.write(file, new byte[content.length]);
        assertThat(database.evidence().verified(ContentHash.of(content))).isEmpty();
    }

    @Test
    void pruningSparesWhatAKeptRunGaveOnAnyDay() throws IOException {
        byte[] shared = noise(10);
        Records.store(archive, EVENTS, events("old", chunks(noise(20))));
        Records.store(archive, EVENTS, events("older", chunks(shared)));
        Records.store(
                archive, EVENTS, events("cut", chunks(noise(CHUNK_BYTES + 1)).subList(0, 1)));
        Records.store(archive, EVENTS, events("overnight", chunks(shared)));
        Records.store(archive, EVENTS, event("overnight", 1, TIME.plus(Duration.ofDays(1)), new Heartbeat()));

        List<Retention.Dropped> foreseen = FROM_NEXT_DAY.preview(archive.site());

        assertThat(archive.prune(FROM_NEXT_DAY))
                .isEqualTo(foreseen)
                .containsExactly(new Retention.Dropped("evidence", 1, 2, 20 + CHUNK_BYTES));
        assertThat(files()).containsExactly(ContentHash.of(shared));
    }

    @Test
    void pruningSparesWhatAnOpenBatchCountsOn() throws IOException {
        byte[] content = noise(10);
        Records.store(archive, EVENTS, events("old", chunks(content)));
        try (PartitionWriter writer = archive.writer(EVENTS, "first", 0)) {
            Records.append(
                    writer,
                    event(
                            "new",
                            0,
                            TIME.plus(Duration.ofDays(1)),
                            chunks(content).get(0)));

            assertThat(archive.prune(FROM_NEXT_DAY)).isEmpty();

            assertThat(writer.commit()).isTrue();
        }
        assertThat(files()).containsExactly(ContentHash.of(content));
    }

    private List<String> files() throws IOException {
        try (Stream<Path> paths = Files.walk(archive.directory().resolve("_evidence"))) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> path.getFileName().toString())
                    .toList();
        }
    }

    private byte[] noise(int size) {
        byte[] content = new byte[size];
        random.nextBytes(content);
        return content;
    }

    static byte[][] events(String runId, List<EvidenceChunk> chunks) {
        byte[][] events = new byte[chunks.size()][];
        for (int seq = 0; seq < events.length; seq++) {
            events[seq] = event(runId, seq, chunks.get(seq));
        }
        return events;
    }

    static List<EvidenceChunk> chunks(byte[] content) throws IOException {
        List<EvidenceChunk> chunks = new ArrayList<>();
        for (int first = 0; first < Math.max(1, content.length); first += CHUNK_BYTES) {
            ByteBuffer gzip = gzip(content, first, Math.min(CHUNK_BYTES, content.length - first));
            chunks.add(new EvidenceChunk(
                    ContentHash.of(content), (long) content.length, (long) first, gzip, false, false));
        }
        return chunks;
    }

    private static ByteBuffer gzip(byte[] content, int first, int length) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(member)) {
            gzip.write(content, first, length);
        }
        return ByteBuffer.wrap(member.toByteArray());
    }
}

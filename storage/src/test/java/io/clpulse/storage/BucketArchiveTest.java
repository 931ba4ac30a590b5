package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.Records.launches;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.EvidenceLimits;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.commit.DataFile;
import io.clpulse.storage.commit.EvidenceStore;
import io.clpulse.storage.commit.Keys;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.S3Server;
import io.clpulse.storage.store.StoreProxy;
import io.clpulse.storage.store.StoreProxy.Mishap;
import io.clpulse.storage.store.StoreProxy.Request;
import io.clpulse.storage.store.TestBucket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive on a real S3 server. */
class BucketArchiveTest {
    private static final String COUNT = "SELECT count(*), count(DISTINCT (run_id, seq)) FROM launches";
    private static final Retention ALL_EVIDENCE =
            new Retention(Set.of("evidence"), LocalDate.of(2025, 3, 5), run -> false);

    @TempDir
    private Path folder;

    private TestBucket direct;
    private StoreProxy proxy;

    @BeforeEach
    void start() throws IOException {
        direct = S3Server.newBucket();
        proxy = new StoreProxy(direct.endpoint());
    }

    @AfterEach
    void stop() throws IOException {
        proxy.close();
    }

    @Test
    void aCopyToABucketAndBackGivesTheSameAnswers() throws IOException {
        Path source = folder.resolve("source");
        UpkeptArchive.fill(source);
        ArchiveCopy.Result there = ArchiveCopy.between(ArchiveSite.of(source), site());
        assertThat(there.pieces()).isOne();
        assertThat(ArchiveCopy.between(ArchiveSite.of(source), site()).copiedFiles())
                .isZero();
        assertThat(UpkeptArchive.answers(site())).isNotEmpty().isEqualTo(UpkeptArchive.answers(source));

        Archive moved = Archive.open(site());
        Records.store(moved, EVENTS, launches("later", 0, 4));
        moved.compact();
        assertThat(IntegrityCheck.of(site()).problems()).isEmpty();
        ArchiveCopy.between(site(), ArchiveSite.of(source));

        assertThat(UpkeptArchive.answers(source))
                .isEqualTo(UpkeptArchive.answers(site()))
                .anyMatch(row -> row.contains("later"));
        assertThat(IntegrityCheck.of(ArchiveSite.of(source)).problems()).isEmpty();
        assertThatThrownBy(() -> ArchiveCopy.between(site(), site("lab/inner", 1 << 30)))
                .hasMessageContaining("overlaps");
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefusedBeforeItHoldsAnArchive() {
        proxy.always(Mishap.IGNORED_CONDITION);

        assertThatThrownBy(() -> Archive.open(site()))
                .isInstanceOf(EnvironmentException.class)
                .hasMessageContaining("ignores If-None-Match");
        assertThat(Database.exists(site())).isFalse();
    }

    @Test
    void aCommitWhoseRepliesAreAllLostIsNeitherLostNorDoubled() {
        Archive archive = Archive.open(site());
        try (PartitionWriter writer = archive.writer(EVENTS, "first", 0)) {
            Records.append(writer, launches("r", 0, 2));
            proxy.inject(request -> request.conditional() ? Mishap.LOST_REPLY : Mishap.NONE);
            assertThatThrownBy(writer::commit).isInstanceOf(EnvironmentException.class);
            proxy.heal();
            assertThat(writer.nextOffset()).isEqualTo(3);
            Records.append(writer, launches("r", 0, 3));
            assertThat(writer.commit()).isTrue();
        }
        archive.compact();

        assertThat(rows(site(), COUNT)).containsExactly("[4, 4]");
        assertThat(IntegrityCheck.of(site()).problems()).isEmpty();
    }

    @Test
    void aCopyThatArrivesAfterItsFileWasMergedIsWithdrawnByTheNextSweep() throws IOException {
        ArchiveSite site = site();
        Archive archive = Archive.open(site);
        Records.store(archive, EVENTS, launches("r", 0, 0));
        DataFile first = CommitLog.open(site).files().get(0);
        for (int seq = 1; CommitLog.open(site).holdsAll(List.of(first)); seq++) {
            Records.store(archive, EVENTS, launches("r", seq, seq));
            archive.compact();
        }
        assertThat(site.store().copy(Keys.staged(first), Keys.published(first))).isTrue();
        assertThat(IntegrityCheck.of(site).problems()).hasSize(1);

        archive.compact();

        assertThat(IntegrityCheck.of(site).problems()).isEmpty();
    }

    @Test
    void aRecordThatMeetsAnOutageIsAskedForAgain() {
        try (PartitionWriter writer = Archive.open(site()).writer(EVENTS, "first", 0)) {
            proxy.always(Mishap.OUTAGE);

            assertThatThrownBy(() -> Records.append(writer, launches("r", 0, 0)))
                    .isInstanceOf(EnvironmentException.class);

            assertThat(writer.nextOffset()).isZero();
        }
    }

    @Test
    void aWarmReadMakesOneRequestAndSeesWhatOthersCommitted() {
        Archive writer = Archive.open(site("lab", 1 << 30, direct));
        Records.store(writer, EVENTS, launches("r", 0, 2));
        try (Database reader = Database.open(site())) {
            assertThat(Records.rows(reader, COUNT)).containsExactly("[3, 3]");
            Records.store(writer, EVENTS, launches("r", 3, 3));
            assertThat(reader.asOneRead(() -> Records.rows(reader, COUNT))).containsExactly("[4, 4]");
            proxy.takeRequests();

            reader.asOneRead(
                    () -> List.of(Records.rows(reader, COUNT), reader.asOneRead(() -> Records.rows(reader, COUNT))));

            assertThat(proxy.takeRequests())
                    .singleElement()
                    .extracting(Request::target)
                    .asString()
                    .endsWith("/2.manifest");
        }
    }

    @Test
    void aReadThatBeginsBeforeTheBucketHasAnsweredNeverGivesAStaleAnswerOrFailure() {
        Archive writer = Archive.open(site("lab", 1 << 30, direct));
        try (Database counter = Database.open(site());
                Database seeker = Database.open(site());
                Database cutOff = Database.open(site())) {
            Records.store(writer, EVENTS, launches("r", 0, 2));
            proxy.delay(Duration.ofMillis(200));

            assertThat(early(counter, () -> Records.rows(counter, COUNT))).containsExactly("[3, 3]");
            assertThat(early(
                            seeker,
                            () -> Records.rows(seeker, "SELECT DISTINCT run_id FROM launches")
                                    .get(0)))
                    .isEqualTo("[r]");
            proxy.delay(Duration.ZERO);
            proxy.always(Mishap.OUTAGE);
            assertThatThrownBy(() -> early(cutOff, () -> Records.rows(cutOff, COUNT)))
                    .isInstanceOf(EnvironmentException.class);
        }
    }

    @Test
    void aQueryPastTheCacheIsRefusedBeforeAnyDownloadAndItsColumnsAreStillShown() {
        Records.store(Archive.open(site()), EVENTS, launches("r", 0, 2));
        proxy.takeRequests();

        assertThatThrownBy(() -> rows(site("lab", 100), COUNT)).hasMessageContaining("raise --cache-size");
        assertThat(rows(site("lab", 100), "DESCRIBE launches")).anyMatch(row -> row.contains("device_ns"));
        assertThat(proxy.takeRequests()).noneMatch(request -> request.target().contains("launches"));
    }

    @Test
    void aDamagedObjectFailsAQueryAndVerifyFindsItBehindASoundCopy() throws IOException {
        ArchiveSite warm = site();
        Records.store(Archive.open(warm), EVENTS, launches("r", 0, 2));
        DataFile file = CommitLog.open(warm).files().get(0);
        warm.store().delete(Keys.staged(file));
        warm.put(Keys.published(file), new byte[(int) file.bytes()]);

        assertThatThrownBy(() -> rows(site(), COUNT)).hasMessageContaining("do not fit the checksum");
        assertThat(rows(warm, COUNT)).containsExactly("[3, 3]");
        assertThat(IntegrityCheck.of(warm).problems())
                .extracting(ArchiveProblem::kind)
                .containsExactly(ArchiveProblem.Kind.DAMAGED_FILE);
    }

    @Test
    void pruningBringsBackAPieceThatAWriterCountedOnAtTheLastMoment() throws IOException {
        Archive writer = Archive.open(site("lab", 1 << 30, direct));
        UpkeptArchive.give(writer, "old", "used again");
        UpkeptArchive.give(writer, "older", "unused");
        String used = ContentHash.of("used again".getBytes(UTF_8));
        byte[] again = Records.event(
                "new",
                0,
                Records.TIME.plus(Duration.ofDays(1)),
                StoredEvidenceTest.chunks("used again".getBytes(UTF_8)).get(0));
        Instant stored = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        await("the store's next second").until(() -> Instant.now().isAfter(stored.plusSeconds(1)));
        proxy.inject(request -> {
            if (request.method().equals("DELETE") && request.target().endsWith(used)) {
                Records.store(writer, EVENTS, again);
            }
            return Mishap.NONE;
        });

        assertThat(Archive.open(site()).prune(ALL_EVIDENCE))
                .singleElement()
                .extracting(Retention.Dropped::rows)
                .isEqualTo(1L);

        assertThat(new EvidenceStore(site()).storedBefore(Instant.MAX))
                .extracting(EvidenceStore.Stored::hash)
                .containsExactly(used);
    }

    @Test
    void theChunksOfALargePieceAreJoined() throws IOException {
        byte[] content = new byte[2 * EvidenceLimits.CHUNK_BYTES + 1];
        new Random(1).nextBytes(content);
        Records.store(Archive.open(site()), EVENTS, StoredEvidenceTest.events("r", StoredEvidenceTest.chunks(content)));

        EvidenceStore evidence = new EvidenceStore(site());
        assertThat(evidence.verified(ContentHash.of(content)).orElseThrow()).hasBinaryContent(content);
        assertThat(evidence.storedBefore(Instant.MAX)).singleElement().matches(EvidenceStore.Stored::isWhole);
    }

    private static <T> T early(Database database, Supplier<T> read) {
        return database.asOneRead(() -> database.whileLooking(read));
    }

    private static List<String> rows(ArchiveSite site, String query) {
        try (Database database = Database.open(site)) {
            return Records.rows(database, query);
        }
    }

    /** As another process sees it, with an empty cache. */
    private ArchiveSite site() {
        return site("lab", 1 << 30);
    }

    private ArchiveSite site(String prefix, long cacheBytes) {
        return site(prefix, cacheBytes, direct.behind(proxy));
    }

    private ArchiveSite site(String prefix, long cacheBytes, TestBucket bucket) {
        Path cache = folder.resolve(UUID.randomUUID().toString());
        return ArchiveSite.of(bucket.hastyStore(prefix), new FileCache(cache, cacheBytes, Clock.systemUTC()));
    }
}

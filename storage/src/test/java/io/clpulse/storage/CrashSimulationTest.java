package io.clpulse.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Topic;
import io.clpulse.storage.WatchedProvider.Step;
import io.clpulse.storage.WatchedProvider.Watcher;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.commit.CommitLog;
import io.clpulse.storage.store.FileCache;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the real archive on a real folder or a simulated bucket, and interferes between any two of its calls. While one process is
 * frozen there, others run on the same thread. {@code -Dclpulse.seeds=N} runs more seeds.
 */
@Tag("long")
class CrashSimulationTest {
    private static final String ROWS =
            "SELECT run_id, seq FROM launches UNION ALL SELECT topic_id, kafka_offset FROM stored_rejects";
    private static final Duration IMPATIENT = Duration.ofHours(1);
    private static final Set<Step> NEED_SPACE = EnumSet.of(Step.CREATE, Step.WRITE, Step.SYNC, Step.LINK, Step.MOVE);

    @TempDir
    private Path directory;

    @TempDir
    private Path caches;

    private final Random random = new Random(0);
    private final SimulatedTopic topic = new SimulatedTopic(random);
    private final Map<Integer, Long> acknowledged = new HashMap<>();
    private final List<SimulatedArchiver> archivers = new ArrayList<>();
    private final List<Runnable> stragglers = new ArrayList<>();
    private Store store = Store.FOLDER;
    private Archive observer;
    private Database database;
    // With one manifest to a generation, every commit takes the longest way: it writes a checkpoint and retires one.
    private int generationManifests = 1;
    private int stepsToFault;

    enum Fault {
        CRASH,
        FULL_DISK,
        FROZEN_PAST_ITS_TIME,
        /** A request fails before or after it has had its effect. */
        TIME_OUT,
        /** A write times out, and happens once the others have cleared its change away. */
        STRAGGLER
    }

    enum Store {
        FOLDER,
        BUCKET
    }

    @AfterEach
    void close() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource({
        "FOLDER, CRASH",
        "FOLDER, FULL_DISK",
        "FOLDER, FROZEN_PAST_ITS_TIME",
        "BUCKET, CRASH",
        "BUCKET, FROZEN_PAST_ITS_TIME",
        "BUCKET, TIME_OUT",
        "BUCKET, STRAGGLER"
    })
    void aFaultAtAnyStepOfCommitAndCompactionLosesAndDoublesNothing(Store store, Fault fault) {
        this.store = store;
        observe();
        SimulatedArchiver other = add(IMPATIENT, step -> {});
        SimulatedArchiver victim = add(Duration.ZERO, step -> {
            boolean applies =
                    switch (fault) {
                        case FULL_DISK -> NEED_SPACE.contains(step);
                        case TIME_OUT -> true;
                        case STRAGGLER -> step != Step.READ && step != Step.REPLY;
                        case CRASH, FROZEN_PAST_ITS_TIME -> step != Step.READ;
                    };
            if (applies && --stepsToFault == 0) {
                inject(fault, other);
            }
        });
        topic.publishNew();
        commit(other, 0);
        int steps = 0;
        do {
            commit(victim, 0);
            topic.publishNew();
            stepsToFault = ++steps;
            commit(victim, 0);
            victim.run(Archive::compact);
            rowsMatchOffsets();
            finish(other);
            landStragglers();
            rowsMatchOffsets();
            outsideReadersAgree();
        } while (stepsToFault <= 0);

        assertThat(steps).as("steps that were tried").isGreaterThan(fault == Fault.STRAGGLER ? 15 : 30);
        everythingIsArchivedOnce();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void racingWritersAndCompactorsWithFaultsKeepTheInvariants(Store store, int seed) {
        this.store = store;
        random.setSeed(seed);
        generationManifests = 2 + seed % 4;
        for (Duration ahead : List.of(Duration.ZERO, Duration.ZERO, Duration.ZERO, IMPATIENT)) {
            add(ahead, this::interfereAtRandom);
        }
        // The first moves race to create the archive.
        IntStream.range(0, 3).forEach(move -> moveAtRandom());
        observe();
        for (int move = 0; move < 25; move++) {
            moveAtRandom();
            rowsMatchOffsets();
        }
        landStragglers();
        finish(add(IMPATIENT, step -> {}));

        everythingIsArchivedOnce();
        outsideReadersAgree();
    }

    @ParameterizedTest
    @EnumSource
    void aChangeWhoseFilesWereSweptCannotCommitThoughNobodyTookItsOffsets(Store store) {
        this.store = store;
        generationManifests = 10;
        observe();
        SimulatedArchiver sweeper = add(IMPATIENT, step -> {});
        SimulatedArchiver sleeper = add(Duration.ZERO, step -> {
            if (step == Step.LINK && --stepsToFault == 0) {
                sweeper.run(Archive::compact);
            }
        });
        sleeper.run(archive -> {});
        topic.publishNew();
        stepsToFault = 1;

        commit(sleeper, 0);

        assertThat(offsets()).containsExactly(0L);
        finish(sleeper);
        everythingIsArchivedOnce();
    }

    @Test
    void aLinkThatIsMadeButReportedAsTakenStillCommits() {
        observe();
        topic.publishNew();

        commit(
                add(Duration.ZERO, step -> {
                    if (step == Step.LINKED) {
                        throw new FileAlreadyExistsException("repeated request");
                    }
                }),
                0);

        assertThat(acknowledged).containsEntry(0, 1L);
        rowsMatchOffsets();
    }

    @Test
    void aSleeperThatPublishesAReplacedFileAndDiesLeavesNoDouble() {
        observe();
        SimulatedArchiver compactor = add(Duration.ZERO, step -> {});
        SimulatedArchiver sweeper = add(IMPATIENT, step -> {});
        SimulatedArchiver sleeper = add(Duration.ZERO, step -> {
            if (step == Step.LINK && --stepsToFault == 0) {
                compactor.run(Archive::compact);
                deleteDrafts();
            } else if (step == Step.LINKED && stepsToFault == 0) {
                throw SimulatedArchiver.crash();
            }
        });
        topic.publishNew();
        commit(compactor, 0);
        stepsToFault = -1;
        sleeper.run(archive -> {});
        topic.publishNew();
        // The first link commits, and the second publishes.
        stepsToFault = 2;
        commit(sleeper, 0);

        finish(sweeper);

        assertThat(stepsToFault).isZero();
        outsideReadersAgree();
    }

    static Stream<Arguments> seeds() {
        return IntStream.range(0, Integer.getInteger("clpulse.seeds", 5))
                .boxed()
                .flatMap(seed -> Stream.of(Store.values()).map(store -> Arguments.of(store, seed)));
    }

    private void landStragglers() {
        stragglers.forEach(Runnable::run);
        stragglers.clear();
    }

    /** As a sweep does that dies before it reaches the staged files. */
    private void deleteDrafts() throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(directory.resolve("_staging"), "*.draft")) {
            for (Path draft : drafts) {
                Files.delete(draft);
            }
        }
    }

    private void inject(Fault fault, SimulatedArchiver other) throws IOException {
        switch (fault) {
            case CRASH -> throw SimulatedArchiver.crash();
            case FULL_DISK -> throw SimulatedArchiver.fullDisk();
            case TIME_OUT -> throw new IOException(SimulatedArchiver.TIMED_OUT);
            case STRAGGLER -> throw new SimulatedBucket.Straggles();
            case FROZEN_PAST_ITS_TIME -> {
                // Long enough for the generation that the victim knows to be retired.
                for (int commit = 0; commit < 2; commit++) {
                    topic.publishNew();
                    commit(other, 0);
                }
                other.run(Archive::compact);
            }
        }
    }

    private void interfereAtRandom(Step step) throws IOException {
        int draw = random.nextInt(step == Step.READ ? 1500 : 300);
        if (draw < 2) {
            throw SimulatedArchiver.crash();
        } else if (draw < 4 && NEED_SPACE.contains(step)) {
            throw SimulatedArchiver.fullDisk();
        } else if (draw < 10) {
            random.ints(1 + random.nextInt(2)).forEach(move -> moveAtRandom());
        } else if (draw < 14 && store == Store.BUCKET) {
            throw draw < 12 ? new SimulatedBucket.Straggles() : new IOException(SimulatedArchiver.TIMED_OUT);
        } else if (draw < 20) {
            landStragglers();
        }
    }

    private void moveAtRandom() {
        SimulatedArchiver archiver = archivers.get(random.nextInt(archivers.size()));
        if (archiver.isBusy()) {
            return;
        }
        random.ints(1 + random.nextInt(4)).forEach(record -> topic.publishAnything());
        int life = Math.max(0, topic.lives() - (random.nextInt(4) == 0 ? 2 : 1));
        int draw = random.nextInt(20);
        if (draw == 0) {
            topic.recreate();
        } else if (draw < 3) {
            archiver.append(life);
        } else if (draw < 5) {
            archiver.run(this::aQuerySeesWhatWasAcknowledgedOnce);
        } else if (draw < 10) {
            archiver.run(Archive::compact);
        } else {
            commit(archiver, life);
        }
    }

    private void commit(SimulatedArchiver archiver, int life) {
        archiver.appendAndCommit(life, offset -> acknowledged.merge(life, offset, Math::max));
    }

    private void finish(SimulatedArchiver healthy) {
        for (int life = 0; life < topic.lives(); life++) {
            // A stale writer learns where the archive stands by losing once.
            commit(healthy, life);
            commit(healthy, life);
        }
        healthy.run(Archive::compact);
    }

    private void aQuerySeesWhatWasAcknowledgedOnce(Archive archive) {
        Set<String> promised = topic.rowsBefore(IntStream.range(0, topic.lives())
                .mapToObj(life -> acknowledged.getOrDefault(life, 0L))
                .toList());
        try (Database reader = archive.openDatabase()) {
            List<String> rows = Records.rows(reader, ROWS);
            assertThat(rows).as("a query among other processes").doesNotHaveDuplicates();
            assertThat(promised).as("acknowledged rows").allMatch(rows::contains);
        }
    }

    private void rowsMatchOffsets() {
        List<Long> offsets = offsets();
        acknowledged.forEach((life, offset) ->
                assertThat(offsets.get(life)).as("archived offset").isGreaterThanOrEqualTo(offset));
        assertThat(Records.rows(database, ROWS))
                .as("rows at offsets %s", offsets)
                .containsExactlyInAnyOrderElementsOf(topic.rowsBefore(offsets));
    }

    private void everythingIsArchivedOnce() {
        assertThat(offsets())
                .isEqualTo(
                        IntStream.range(0, topic.lives()).mapToObj(topic::end).toList());
        rowsMatchOffsets();
        observer.compact();
        assertThat(directory.resolve("_staging")).as("leftovers").isEmptyDirectory();
    }

    private void outsideReadersAgree() {
        String everyFile = ROWS.replace("launches", "'" + directory + "/launches/*/*.parquet'")
                .replace("stored_rejects", "'" + directory + "/rejects/*/*.parquet'");
        assertThat(Records.rows(database, everyFile))
                .as("rows in the Hive folders")
                .containsExactlyInAnyOrderElementsOf(topic.rowsBefore(offsets()));
    }

    private List<Long> offsets() {
        return IntStream.range(0, topic.lives())
                .mapToObj(life -> observer.archivedOffset(Topic.EVENTS, "life" + life, 0))
                .toList();
    }

    private SimulatedArchiver add(Duration clockAhead, Watcher watcher) {
        archivers.add(new SimulatedArchiver(this::site, topic, this::openLog, clockAhead, watcher));
        return archivers.get(archivers.size() - 1);
    }

    /** Each process has its own cache. */
    private ArchiveSite site(Watcher watcher) {
        if (store == Store.FOLDER) {
            return ArchiveSite.of(new WatchedProvider(watcher).watch(directory));
        }
        return ArchiveSite.sequential(
                new SimulatedBucket(directory, watcher, stragglers),
                new FileCache(caches.resolve(UUID.randomUUID().toString()), 1 << 30, Clock.systemUTC()));
    }

    private CommitLog openLog(ArchiveSite site) {
        return CommitLog.open(site, generationManifests);
    }

    private void observe() {
        ArchiveSite site = store == Store.FOLDER ? ArchiveSite.of(directory) : site(step -> {});
        observer = Archive.open(site, this::openLog, Clock.offset(Clock.systemUTC(), IMPATIENT));
        database = observer.openDatabase();
    }
}

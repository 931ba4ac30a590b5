package io.clpulse.storage.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.storage.store.ObjectStore.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What the archive relies on, from a folder and from a bucket. */
@ParameterizedClass
@ValueSource(strings = {"folder", "bucket"})
class ObjectStoreTest {
    private static final String ODD_PREFIX = "lab 1/größe+50%25&a=b?#";
    private static final String KEY = "launches/date=2025-03-04/a.parquet";

    private final String kind;
    private ObjectStore store;
    private ObjectStore neighbour;

    @TempDir
    Path folder;

    ObjectStoreTest(String kind) {
        this.kind = kind;
    }

    @BeforeEach
    void openStores() {
        Function<String, ObjectStore> stores =
                kind.equals("bucket") ? S3Server.newBucket()::store : prefix -> new FolderStore(folder.resolve(prefix));
        String prefix = kind.equals("bucket") ? ODD_PREFIX : "lab";
        store = stores.apply(prefix);
        neighbour = stores.apply(prefix + "2");
    }

    @Test
    void aKeyIsCreatedOnceEvenWithTheSameBytes() throws IOException {
        assertThat(store.create(KEY, file("first"))).isTrue();
        assertThat(store.create(KEY, file("first"))).isFalse();
        assertThat(store.create(KEY, file("second"))).isFalse();
        assertThat(store.read(KEY)).asString().isEqualTo("first");
    }

    @Test
    void ofThoseWhoRaceForAKeyExactlyOneWins() throws Exception {
        int racers = 32;
        ExecutorService threads = Executors.newFixedThreadPool(racers);
        try {
            for (int round = 0; round < 4; round++) {
                String key = "log/" + round;
                CyclicBarrier start = new CyclicBarrier(racers);
                List<Callable<String>> attempts = new ArrayList<>();
                for (int racer = 0; racer < racers; racer++) {
                    String text = "racer " + racer;
                    Path file = file(text);
                    attempts.add(() -> {
                        start.await();
                        return store.create(key, file) ? text : null;
                    });
                }
                List<String> winners = new ArrayList<>();
                for (Future<String> attempt : threads.invokeAll(attempts)) {
                    Optional.ofNullable(attempt.get()).ifPresent(winners::add);
                }
                assertThat(winners).containsExactly(new String(store.read(key), UTF_8));
            }
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void putReplacesWhatAKeyHolds() throws IOException {
        store.put(KEY, file("old"));
        store.put(KEY, file("newer"));

        assertThat(store.read(KEY)).asString().isEqualTo("newer");
        Entry entry = store.find(KEY).orElseThrow();
        assertThat(entry.key()).isEqualTo(KEY);
        assertThat(entry.bytes()).isEqualTo(5);
        assertThat(entry.modified())
                .isBetween(Instant.now().minusSeconds(600), Instant.now().plusSeconds(2));
    }

    @Test
    void anObjectMayBeEmpty() throws IOException {
        assertThat(store.create("empty", file(""))).isTrue();
        assertThat(store.create("empty", file(""))).isFalse();
        assertThat(store.read("empty")).isEmpty();
        assertThat(store.find("empty").map(Entry::bytes)).contains(0L);
    }

    @Test
    void aDeletedKeyHoldsNothingAndIsFreeAgain() throws IOException {
        store.put(KEY, file("text"));
        store.delete(KEY);
        store.delete(KEY);

        assertThat(store.find(KEY)).isEmpty();
        assertThat(store.list("")).isEmpty();
        assertThatThrownBy(() -> store.open(KEY)).isInstanceOf(NoSuchFileException.class);
        assertThat(store.create(KEY, file("again"))).isTrue();
    }

    @Test
    void aCopyOutlivesItsSourceAndReplacesNothing() throws IOException {
        store.put(KEY, file("rows"));
        store.put("taken", file("other"));

        assertThat(store.copy(KEY, "kept/date=1/a")).isTrue();
        assertThat(store.copy(KEY, "taken")).isTrue();
        store.delete(KEY);

        assertThat(store.copy(KEY, "late")).isFalse();
        assertThat(store.read("kept/date=1/a")).asString().isEqualTo("rows");
        assertThat(store.read("taken")).asString().isEqualTo("other");
    }

    @Test
    void aListingHoldsWhatLiesBelowTheFolderAndNothingBesideIt() throws IOException {
        List<String> keys = List.of("t/date=1/a", "t/date=1/b", "t/date=2/deep/c", "t/d", "t2/e", "top");
        for (String key : keys) {
            store.put(key, file(key));
        }
        neighbour.put("t/date=3/f", file("f"));

        assertThat(store.list("")).extracting(Entry::key).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(store.list("t"))
                .allMatch(entry -> entry.bytes() == entry.key().length())
                .extracting(Entry::key)
                .containsExactlyInAnyOrderElementsOf(keys.subList(0, 4));
        assertThat(store.folders("t")).containsExactlyInAnyOrder("date=1", "date=2");
        assertThat(store.folders("")).containsExactlyInAnyOrder("t", "t2");
        assertThat(store.list("none")).isEmpty();
        assertThat(store.folders("none")).isEmpty();
        assertThat(store.find("t")).isEmpty();
        assertThat(store.address("t/d")).isEqualTo(store.address("") + "/t/d");
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "local", ""), text);
    }
}

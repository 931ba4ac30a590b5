package io.clpulse.iceberg;

import static io.clpulse.iceberg.FollowedLab.OLD;
import static io.clpulse.iceberg.FollowedLab.follow;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.storage.Archive;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One follower's requests are watched, and another process has the same store to itself. */
@Tag("long")
class FollowerFaultsTest {
    private static final Set<String> WRITES = Set.of("create", "put", "copy", "delete");

    @TempDir
    Path home;

    private WatchedStore store;
    private Archive watched;
    private FollowedLab lab;
    private OutsideReader reader;

    @BeforeEach
    void open() {
        lab = new FollowedLab(Archive.open(new WatchedStore(home).site()));
        store = new WatchedStore(home);
        watched = Archive.open(store.site());
        reader = OutsideReader.ofHints(lab.archive.site());
        lab.runs(OLD, "a", "b");
        follow(lab.follower());
    }

    /** Each follower gets one write further than the last, until a table has its commit and the count starts again. */
    @Test
    void afterACrashAtAnyWriteEachTableIsAsBeforeOrAsAfterAndNoOrphanStays() throws IOException {
        Map<FollowedTable, List<String>> before = reader.everything();
        lab.runs(OLD, "c");
        lab.remove("b");
        lab.archive.compact();
        Map<FollowedTable, List<String>> after = OutsideReader.views(lab.archive);

        AtomicInteger allowed = new AtomicInteger();
        int crashes = 0;
        while (diesAfter(allowed)) {
            crashes++;
            reader.everything().forEach((table, rows) -> assertThat(rows).isIn(before.get(table), after.get(table)));
        }
        assertThat(crashes).isGreaterThan(4 * FollowedTable.values().length);
        assertThat(reader.everything()).isEqualTo(after);

        lab.pass(Duration.ofHours(2));
        allowed.set(0);
        while (diesAfter(allowed)) {
            assertThat(reader.everything()).isEqualTo(after);
            allowed.set(8);
        }
        follow(lab.follower());
        assertNoOrphans();
    }

    @ParameterizedTest
    @CsvSource({"copy,/data/,2", "create,.metadata.json,2", "put,version-hint,2", "create,.metadata.json,63"})
    void aFollowerThatSleepsWhileAnotherGoesOnAndSweepsDoesNoHarm(String method, String name, int rounds)
            throws IOException {
        IcebergTables other = lab.follower();
        lab.launch("c", 0);
        AtomicBoolean slept = new AtomicBoolean();
        store.watch((request, key) -> {
            if (request.equals(method) && key.contains(name) && !slept.getAndSet(true)) {
                for (int seq = 1; seq <= rounds; seq++) {
                    lab.launch("c", seq);
                    follow(other);
                }
                lab.archive.compact();
                lab.pass(Duration.ofHours(2));
                follow(other);
            }
        });

        follow(lab.follower(watched, IcebergSettings.IN_ARCHIVE));

        assertThat(slept).isTrue();
        reader.assertShows(lab.archive);
        lab.pass(Duration.ofHours(2));
        follow(lab.follower());
        assertNoOrphans();
    }

    @Test
    void withNothingCommittedAFollowerMakesNoRequestOnceOldSnapshotsAreGone() {
        IcebergTables tables = lab.follower(watched, IcebergSettings.IN_ARCHIVE);
        lab.runs(Instant.now(), "c");
        follow(tables);
        List<String> requests = new ArrayList<>();
        store.watch((method, key) -> requests.add(method + " " + key));

        follow(tables);
        assertThat(requests).isEmpty();

        lab.pass(Duration.ofHours(2));
        follow(tables);
        assertThat(requests).anyMatch(request -> request.startsWith("delete"));
        requests.clear();
        lab.pass(Duration.ofHours(2));
        follow(tables);
        assertThat(requests).isEmpty();
    }

    private boolean diesAfter(AtomicInteger allowed) {
        int limit = allowed.getAndIncrement();
        AtomicInteger writes = new AtomicInteger();
        store.watch((method, key) -> {
            if ((WRITES.contains(method) ? writes.incrementAndGet() : writes.get()) > limit) {
                throw new IOException("dead");
            }
            if (method.equals("create")) {
                allowed.set(0);
            }
        });
        try {
            lab.follower(watched, IcebergSettings.IN_ARCHIVE).follow(() -> writes.get() > limit);
        } catch (EnvironmentException e) {
            assertThat(e).hasMessageEndingWith("dead");
        }
        return writes.get() > limit;
    }

    private void assertNoOrphans() throws IOException {
        for (FollowedTable followed : FollowedTable.values()) {
            Table table = reader.table(followed.tableName());
            String folder = "_iceberg/clpulse/" + followed.tableName();
            assertThat(table.snapshots()).hasSize(1);
            assertThat(store.site().store().list(folder + "/data")).hasSameSizeAs(OutsideReader.files(table.newScan()));
            assertThat(store.site().store().list(folder + "/manifests"))
                    .hasSize(
                            1 + table.currentSnapshot().allManifests(table.io()).size());
            assertThat(store.site().store().list(folder + "/metadata"))
                    .hasSizeLessThanOrEqualTo(ArchiveHome.KEPT_VERSIONS + 2);
        }
    }
}

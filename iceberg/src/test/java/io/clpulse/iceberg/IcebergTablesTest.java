package io.clpulse.iceberg;

import static io.clpulse.iceberg.FollowedLab.OLD;
import static io.clpulse.iceberg.FollowedLab.follow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.schemas.avro.AlertState;
import io.clpulse.storage.AlertAction;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Retention;
import io.clpulse.storage.store.FolderStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class IcebergTablesTest {
    @TempDir
    Path home;

    private Path folder;
    private Archive archive;
    private FollowedLab lab;
    private IcebergTables tables;
    private OutsideReader reader;

    @BeforeEach
    void open() throws IOException {
        folder = home.toRealPath().resolve("archive");
        archive = Archive.open(folder);
        lab = new FollowedLab(archive);
        tables = lab.follower();
        reader = OutsideReader.ofHadoopCatalog(folder);
    }

    @Test
    void theTablesShowWhatTheViewsDoThroughCompactionAmendmentsAndPruning() {
        followAndCompare();
        lab.runs(OLD, "old", "gone");
        lab.runs(OLD.plus(Duration.ofDays(40)), "moved");
        lab.runs(Instant.now(), "new");
        followAndCompare();
        assertThat(reader.everything().values())
                .allSatisfy(rows -> assertThat(rows).hasSizeGreaterThan(3));

        lab.remove("gone");
        lab.relabel("moved", "another device");
        lab.alert("alert-old", 2, AlertState.RESOLVED, Instant.now());
        archive.recordAlertAction(List.of("alert-new"), AlertAction.ACK, null, "seen");
        archive.recordAlertAction(
                List.of("alert-moved"), AlertAction.MUTE, Instant.now().plus(Duration.ofDays(1)), null);
        followAndCompare();
        assertThat(reader.everything().toString())
                .contains("another device", "seen", "muted")
                .doesNotContain("[gone,");

        archive.compact();
        followAndCompare();
        archive.prune(new Retention(Set.of("launches", "verdicts"), LocalDate.of(2025, 4, 1), run -> false));
        followAndCompare();
        assertThat(reader.everything().get(FollowedTable.LAUNCHES)).hasSize(4);
    }

    @Test
    void aRunShowsOnceInItsLatestWholeVersionWhicheverDayThatIsOf() {
        lab.runs(OLD, "neighbour");
        lab.progress("late", 2, OLD);
        lab.progress("late", 2, OLD);
        archive.compact();
        followAndCompare();
        lab.summaries("late", 5, OLD, 0, 1, 2);
        followAndCompare();
        lab.summaries("late", 9, Instant.now(), 0, 2);
        followAndCompare();
        assertThat(reader.everything().get(FollowedTable.TEST_SUMMARIES).toString())
                .contains("in version 5");

        lab.summaries("late", 9, Instant.now(), 1);
        followAndCompare();
        assertThat(reader.everything().get(FollowedTable.TEST_SUMMARIES).toString())
                .doesNotContain("in version 5");
        assertThat(reader.everything().get(FollowedTable.RUNS)).hasSize(2);
    }

    @Test
    void aNewRunLeavesEarlierFilesAloneAndEventsShareTheArchivesFiles() throws IOException {
        lab.runs(OLD, "old");
        follow(tables);
        Set<String> before = dataFiles();
        lab.runs(Instant.now(), "new");
        follow(lab.follower());

        assertThat(dataFiles()).containsAll(before).hasSize(2 * before.size());
        TableScan launches =
                reader.table("launches").newScan().filter(Expressions.lessThan("time", "2025-03-05T00:00:00Z"));
        assertThat(OutsideReader.files(launches)).hasSize(1);
        try (Stream<Path> published = Files.list(folder.resolve("launches/date=2025-03-04"))) {
            Path shared = Path.of(
                    URI.create(OutsideReader.files(launches).get(0).file().location()));
            assertThat(Files.isSameFile(published.findFirst().orElseThrow(), shared))
                    .isTrue();
        }
        assertThat(OutsideReader.files(
                        reader.table("runs").newScan().filter(Expressions.greaterThan("time", "2025-03-05T00:00:00Z"))))
                .hasSize(1);
    }

    @Test
    void aMuteEndsInTheTableWithoutACommit() {
        lab.runs(OLD, "a");
        follow(tables);
        archive.recordAlertAction(
                List.of("alert-a"), AlertAction.MUTE, Instant.now().plusSeconds(2), null);
        follow(tables);
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            follow(tables);
            assertThat(OutsideReader.rows(reader.table("alerts").newScan()))
                    .hasSize(2)
                    .allMatch(row -> row.contains("open"));
        });
    }

    @Test
    void aReplacedSnapshotCanBeReadForAnHourAndThenOnlyTheCurrentOnesFilesRemain() throws IOException {
        lab.runs(OLD, "a");
        lab.runs(OLD, "b");
        follow(tables);
        Table earlier = reader.table("launches");
        List<String> rows = OutsideReader.rows(earlier.newScan());
        archive.prune(new Retention(Set.of("launches"), LocalDate.of(2025, 4, 1), run -> false));
        for (int seq = 0; seq < 20; seq++) {
            lab.launch("c", seq);
            follow(tables);
        }
        assertThat(reader.table("launches").currentSnapshot().allManifests(earlier.io()))
                .hasSizeLessThan(10);

        lab.pass(Duration.ofMinutes(58));
        follow(tables);
        assertThat(OutsideReader.rows(earlier.newScan())).hasSize(4).isEqualTo(rows);

        lab.pass(Duration.ofMinutes(11));
        followAndCompare();
        Table now = reader.table("launches");
        assertThat(now.snapshots()).hasSize(1);
        ObjectStore store = archive.site().store();
        assertThat(store.list("_iceberg/clpulse/launches/data")).hasSize(20);
        assertThat(store.list("_iceberg/clpulse/launches/manifests"))
                .hasSize(1 + now.currentSnapshot().allManifests(now.io()).size());
    }

    @Test
    void anArchiveThatWasMovedGetsTablesAtItsNewPlace() throws IOException {
        lab.runs(OLD, "a");
        follow(tables);
        Path moved = Files.move(folder, folder.resolveSibling("moved here"));
        Archive there = Archive.open(moved);

        assertThat(IcebergTables.catchUp(there)).isEmpty();

        OutsideReader.ofHadoopCatalog(moved).assertShows(there);
        assertThat(there.site().store().list("_iceberg/clpulse/launches/data")).hasSize(1);
    }

    @Test
    void lostFilesAreMadeAgainAndDamageToOneTableHoldsUpNoOther() throws IOException {
        lab.runs(OLD, "a");
        follow(tables);
        FolderStore.delete(folder.resolve("_iceberg/clpulse/verdicts/data"));
        FolderStore.delete(folder.resolve("_iceberg/clpulse/runs/manifests"));
        Files.writeString(folder.resolve("_iceberg/clpulse/launches/metadata/v1.metadata.json"), "{");
        IcebergTables next = lab.follower();

        assertThatThrownBy(() -> follow(next)).hasMessageContaining("launches/metadata/v1.metadata.json is damaged");
        assertThat(next.lag()).isPositive();
        assertThat(OutsideReader.rows(reader.table("runs").newScan())).hasSize(1);

        FolderStore.delete(folder.resolve("_iceberg/clpulse/launches"));
        follow(next);
        reader.assertShows(archive);
        assertThat(next.lag()).isZero();
    }

    @Test
    void aColumnOfALaterReleaseIsAddedAndFilled() throws IOException {
        lab.runs(OLD, "a");
        follow(tables);
        Table runs = reader.table("runs");
        runs.updateSchema().deleteColumn("summary_offset").commit();
        runs.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(runs.schema())))
                .commit();

        follow(lab.follower());

        reader.assertShows(archive);
        String narrow = new TableFiles("table", 1).newDataKey("part", 5);
        assertThat(TableFiles.partOf(narrow, 5)).contains("part");
        assertThat(TableFiles.partOf(narrow, 6)).isEmpty();
    }

    @Test
    void aCommandCreatesNoTableButKeepsThoseThatExist() {
        lab.runs(OLD, "a");
        assertThat(IcebergTables.catchUp(archive)).isEmpty();
        assertThat(folder.resolve("_iceberg")).doesNotExist();

        follow(tables);
        lab.remove("a");
        assertThat(IcebergTables.catchUp(archive)).isEmpty();
        reader.assertShows(archive);
    }

    private void followAndCompare() {
        follow(tables);
        reader.assertShows(archive);
    }

    private Set<String> dataFiles() {
        Set<String> files = new HashSet<>();
        for (FollowedTable table : FollowedTable.values()) {
            OutsideReader.files(reader.table(table.tableName()).newScan())
                    .forEach(task -> files.add(task.file().location()));
        }
        return files;
    }
}

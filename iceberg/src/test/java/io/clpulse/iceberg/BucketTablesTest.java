package io.clpulse.iceberg;

import static io.clpulse.iceberg.FollowedLab.OLD;
import static io.clpulse.iceberg.FollowedLab.follow;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.storage.Archive;
import io.clpulse.storage.commit.ArchiveSite;
import io.clpulse.storage.store.FileCache;
import io.clpulse.storage.store.S3Server;
import io.clpulse.storage.store.TestBucket;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class BucketTablesTest {
    private final TestBucket bucket = S3Server.newBucket();

    @TempDir
    Path home;

    @Test
    void twoFollowersAtOnceKeepTheTablesOfABucket() {
        FollowedLab lab = new FollowedLab(open("writer"));
        List<IcebergTables> followers =
                List.of(lab.follower(), lab.follower(open("other"), IcebergSettings.IN_ARCHIVE));
        OutsideReader reader = OutsideReader.ofHints(lab.archive.site());
        lab.runs(OLD, "a", "b");
        followTogether(followers);
        reader.assertShows(lab.archive);

        lab.runs(Instant.now(), "c");
        lab.remove("a");
        lab.archive.compact();
        lab.pass(Duration.ofHours(2));
        followTogether(followers);

        reader.assertShows(lab.archive);
        assertThat(reader.table("runs").snapshots()).hasSize(1);
        assertThat(reader.table("runs").location()).isEqualTo(bucket.url("lab/_iceberg/clpulse/runs"));
    }

    private Archive open(String process) {
        return Archive.open(
                ArchiveSite.of(bucket.store("lab"), new FileCache(home.resolve(process), 1 << 30, Clock.systemUTC())));
    }

    private static void followTogether(List<IcebergTables> followers) {
        followers.stream()
                .map(tables -> CompletableFuture.runAsync(() -> follow(tables), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}

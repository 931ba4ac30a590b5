package io.clpulse.cli.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.cli.Launcher;
import io.clpulse.schemas.Topic;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class IcebergCommandsIT {
    private Launcher clpulse;
    private Path tables;

    @BeforeEach
    void fill(@TempDir Path folder) {
        clpulse = Launcher.in(folder);
        tables = clpulse.data().resolve("archive/_iceberg/clpulse");
        Records.store(Archive.open(clpulse.data().resolve("archive")), Topic.EVENTS, Records.launches("old", 0, 2));
    }

    @Test
    void aServerCreatesTheTablesAndCommandsKeepThemAfterIt() throws IOException {
        try (Launcher.Running server = clpulse.start("serve", "--port", "0")) {
            await().atMost(Launcher.PATIENCE)
                    .until(() -> Files.exists(tables.resolve("runs/metadata/version-hint.text")));
            server.signal("TERM");
            assertThat(server.finish().status()).isZero();
        }
        assertThat(rows("launches")).isEqualTo(3);

        Files.writeString(
                clpulse.folder().resolve("results.xml"), "<testsuite tests='1'><testcase name='a'/></testsuite>");
        assertThat(clpulse.run("ingest", "results.xml").status()).isZero();
        assertThat(rows("verdicts")).isEqualTo(1);
        assertThat(rows("runs")).isEqualTo(1);

        assertThat(clpulse.run("prune", "--older-than", "1d").status()).isZero();
        assertThat(rows("launches")).isZero();
    }

    @Test
    void compactCreatesThemUnlessToldNotToAndRefusesOptionsThatLackTheirCatalog() throws IOException {
        Launcher.Result refused =
                clpulse.with("CLPULSE_ICEBERG_TOKEN", "s3cret").run("compact");
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("--iceberg-catalog").doesNotContain("s3cret");

        assertThat(clpulse.run("compact", "--no-iceberg").status()).isZero();
        assertThat(tables).doesNotExist();

        assertThat(clpulse.run("compact").status()).isZero();
        assertThat(rows("launches")).isEqualTo(3);
    }

    private long rows(String table) throws IOException {
        Path metadata = tables.resolve(table).resolve("metadata");
        String version = Files.readString(metadata.resolve("version-hint.text"));
        JsonNode snapshots = new ObjectMapper()
                .readTree(metadata.resolve("v" + version + ".metadata.json").toFile())
                .get("snapshots");
        return snapshots.get(snapshots.size() - 1).at("/summary/total-records").asLong(-1);
    }
}

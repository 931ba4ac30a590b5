package io.clpulse.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.cli.Launcher;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.server.pipeline.FolderLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DemoIT {
    @TempDir
    Path folder;

    @Test
    void itRunsRealKernelsInAFolderOfItsOwnAndAnInterruptIsNoSuccess() {
        Launcher clpulse = Launcher.in(folder);

        try (Launcher.Running demo = clpulse.start("demo", "--no-open")) {
            await().atMost(Launcher.PATIENCE)
                    .until(() -> demo.out().contains("Testing demo-2")
                            || !demo.process().isAlive());
            demo.signal("INT");
            assertThat(demo.finish().status()).as(demo.err()).isEqualTo(ExitStatus.NOT_PASSED);
        }

        assertThat(clpulse.data().toFile().list()).containsExactly("demo");
        assertThat(clpulse.with("CLPULSE_DATA", clpulse.data().resolve("demo").toString())
                        .sql("SELECT suite, outcome, launches > 0 AS launched FROM runs WHERE revision = 'demo-1'"))
                .containsExactly(Map.of("suite", "demo", "outcome", "passed", "launched", true));
    }

    @Test
    void onlyAnEarlierDemosFolderIsEmptiedAndOnlyWhenItIsIdle() throws IOException {
        Path own = Files.writeString(folder.resolve("results.txt"), "mine");
        assertThatThrownBy(() -> DemoFolder.renew(folder)).hasMessageContaining("something other than a demo");
        assertThat(own).exists();

        DataFolder demo = DemoFolder.renew(folder.resolve("demo"));
        Path old = Files.createFile(demo.root().resolve("old"));
        try (FolderLock lock = new FolderLock(demo, new FolderLock.Holder(SpoolAddress.LOCAL, true))) {
            assertThat(lock.tryHold()).isTrue();
            assertThatThrownBy(() -> DemoFolder.renew(demo.root())).hasMessageContaining("another clpulse is using");
        }
        assertThat(old).exists();

        DemoFolder.renew(demo.root());
        assertThat(old).doesNotExist();
    }
}

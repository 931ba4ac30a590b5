package io.clpulse.ingest.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.schemas.problem.EnvironmentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HandoverTest {
    private DataFolder folder;
    private Spool spool;

    @BeforeEach
    void prepare(@TempDir Path root) throws IOException {
        folder = DataFolder.at(root);
        folder.prepare();
        spool = new Spool(folder.spools(), "run");
        Files.createFile(spool.file());
    }

    @Test
    void waitEndsWhenTheSpoolHasGone() {
        try (Handover handover = handover(true)) {
            handover.await(List.of(spool), Duration.ofMinutes(1));
        }
        assertThat(folder.spools()).isEmptyDirectory();
    }

    @Test
    void waitThatRunsOutSaysWhereTheResultsAre() {
        try (Handover handover = handover(false)) {
            assertThatThrownBy(() -> handover.await(List.of(spool), Duration.ZERO))
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageContaining("kept in " + folder.spools() + "; 'clpulse flush'");
        }
        assertThat(spool.file()).exists();
    }

    private Handover handover(boolean sends) {
        return new Handover(
                folder, new Shipper(folder.spools(), (any, to) -> sends, new FakeDestination(), Clock.systemUTC()));
    }
}

package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.FolderLock.Holder;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {
    private static final SpoolAddress ONE = SpoolAddress.kafka("one:9092");
    private static final SpoolAddress TWO = SpoolAddress.kafka("two:9092");

    private DataFolder folder;

    @BeforeEach
    void prepare(@TempDir Path root) {
        folder = DataFolder.at(root);
    }

    @Test
    void secondCommandTakesOverWhenTheFirstEnds() {
        try (FolderLock second = command(SpoolAddress.LOCAL)) {
            try (FolderLock first = command(SpoolAddress.LOCAL)) {
                assertThat(first.tryHold()).isTrue();
                assertThat(second.tryHold()).isFalse();
                assertThat(first.isRequested()).isFalse();
            }
            assertThat(second.holder()).isEmpty();
            assertThat(second.tryHold()).isTrue();
        }
    }

    @Test
    void commandGivesWayOnlyToAServerThatTakesItsRuns() {
        try (FolderLock command = command(SpoolAddress.LOCAL);
                FolderLock server = new FolderLock(folder, new Holder(ONE, true))) {
            assertThat(command.tryHold()).isTrue();
            assertThat(server.tryHold()).isFalse();

            assertThat(command.isRequested()).isTrue();
            assertThat(command(ONE).isRequested()).isTrue();
            assertThat(command(TWO).isRequested()).isFalse();
        }
    }

    @Test
    void onlyServersOfOneClusterShareAFolder() {
        try (FolderLock first = FolderLock.takeOver(folder, ONE);
                FolderLock second = FolderLock.takeOver(folder, ONE)) {
            assertThat(first.tryHold()).isTrue();
            assertThat(second.tryHold()).isFalse();
            assertThatThrownBy(() -> FolderLock.takeOver(folder, TWO)).hasMessageContaining("another server has");
            assertThatThrownBy(() -> FolderLock.takeOver(folder, SpoolAddress.LOCAL))
                    .hasMessageContaining("another server has");
        }
    }

    @Test
    void commandForAnotherBrokerIsRefused() {
        PipelineSettings two =
                PipelineSettings.whole(folder, Optional.of(KafkaSettings.of(TWO.place(), 1)), NotifyConfig.NONE);
        try (FolderLock first = command(ONE)) {
            assertThat(first.tryHold()).isTrue();
            assertThatThrownBy(() -> CommandPipeline.checkFolder(two))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("sends to Kafka at one:9092, not to Kafka at two:9092");
        }
    }

    private FolderLock command(SpoolAddress broker) {
        return new FolderLock(folder, new Holder(broker, false));
    }
}

package io.clpulse.ingest.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.ingest.delivery.FolderLock.Holder;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderDeliveryTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<String> working = new CopyOnWriteArrayList<>();
    private DataFolder folder;

    @BeforeEach
    void prepare(@TempDir Path root) {
        folder = DataFolder.at(root);
        folder.prepare();
    }

    @Test
    void secondCommandTakesOverWhenTheFirstEnds() {
        FolderDelivery first = command("first", Holder.EMBEDDED);
        try (FolderDelivery second = command("second", Holder.EMBEDDED)) {
            try (first) {
                awaitWorking("first");
            }
            awaitWorking("second");
        }
        assertThat(working).isEmpty();
        assertThat(FolderLock.holder(folder)).isEmpty();
    }

    @Test
    void commandHandsOverToAServerAndTakesBackWhenThatStops() {
        Holder server = new Holder("broker:9092", true);
        try (FolderDelivery command = command("command", Holder.EMBEDDED)) {
            awaitWorking("command");
            try (FolderLock lock = await().atMost(PATIENCE)
                    .until(
                            () -> {
                                FolderLock.request(folder, server);
                                return FolderLock.tryAcquire(folder, server);
                            },
                            Optional::isPresent)
                    .orElseThrow()) {
                assertThat(working).isEmpty();
            }
            awaitWorking("command");
        }
    }

    @Test
    void commandForAnotherDestinationIsRefused() {
        try (FolderDelivery first = command("first", "one:9092")) {
            assertThatThrownBy(() -> command("second", "two:9092"))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("sends to one:9092, not to two:9092");
        }
    }

    @Test
    void courierThatCannotStartIsTriedAgain() throws IOException {
        Spool spool = new Spool(folder.spools(), "run");
        Files.createFile(spool.file());
        AtomicInteger attempts = new AtomicInteger();
        try (FolderDelivery delivery = new FolderDelivery(folder, Holder.EMBEDDED, () -> {
            if (attempts.incrementAndGet() == 1) {
                throw new EnvironmentException("no broker");
            }
            return new ShippingCourier(folder.spools(), new FakeDestination());
        })) {
            delivery.await(List.of(spool), PATIENCE);
        }
        assertThat(attempts).hasValue(2);
    }

    @Test
    void waitThatRunsOutSaysWhereTheResultsAre() throws IOException {
        Spool spool = new Spool(folder.spools(), "run");
        Files.createFile(spool.file());
        try (FolderDelivery delivery = command("idle", Holder.EMBEDDED)) {
            assertThatThrownBy(() -> delivery.await(List.of(spool), Duration.ZERO))
                    .isInstanceOf(EnvironmentException.class)
                    .hasMessageContaining("kept in " + folder.spools() + "; 'clpulse flush'");
        }
        assertThat(spool.file()).exists();
    }

    private void awaitWorking(String name) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(working).containsExactly(name));
    }

    private FolderDelivery command(String name, String destination) {
        return new FolderDelivery(folder, destination, () -> {
            working.add(name);
            return new Courier() {
                @Override
                public Optional<String> problem() {
                    return Optional.empty();
                }

                @Override
                public void close() {
                    working.remove(name);
                }
            };
        });
    }
}

package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.server.TestPipeline;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ChoreTest {
    @Test
    void failuresAreCountedAndShowUntilThereIsASuccess() {
        MeterRegistry metrics = new SimpleMeterRegistry();
        AtomicBoolean broken = new AtomicBoolean(true);
        try (Chore chore = new Chore("chore", Duration.ZERO, () -> {
            if (broken.get()) {
                throw new IllegalStateException("broken");
            }
        })) {
            chore.report(metrics, "chore");
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> metrics.get("chore.failures").functionCounter().count() > 1);
            assertThat(metrics.get("chore.failing").gauge().value()).isOne();

            broken.set(false);
            await().atMost(TestPipeline.PATIENCE)
                    .until(() -> metrics.get("chore.failing").gauge().value() == 0);
        }
    }
}

package io.clpulse.cli.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ProgressCountTest {
    private long nowNs;
    private final ProgressCount count = new ProgressCount(() -> nowNs);

    @Test
    void theEstimateCoversEveryRunOfTheCommand() {
        add("first", new RunStarted(RunInfo.newBuilder().setPlannedTests(60L).build()));
        add("second", new RunStarted(RunInfo.newBuilder().setPlannedTests(40L).build()));
        add("first", Payloads.verdict("a", "part", 1, Status.FAIL));
        add("first", Payloads.verdict("a", null, 1, Status.FAIL));
        add("second", Payloads.verdict("a", null, 1, Status.PASS));
        add("first", new TestStarted("b", null, 1));
        nowNs = Duration.ofSeconds(90).toNanos();

        assertThat(count.line()).isEqualTo("2/100 tests, 1 failed, 1:30, ETA 1:13:30, b");
    }

    @Test
    void withoutAPlanThereIsNoEstimate() {
        add("run", new RunStarted(new RunInfo()));
        add("run", Payloads.verdict("a", null, 1, Status.PASS));

        assertThat(count.line()).isEqualTo("1 tests, 0 failed, 0:00");
    }

    @Test
    void whileFilesAreReadTheEstimateGoesByBytesAndNotByTheirPlans() {
        double[] fraction = {0.1};
        count.measureBy(() -> fraction[0]);
        add("run", new RunStarted(RunInfo.newBuilder().setPlannedTests(2L).build()));
        add("run", Payloads.verdict("a", null, 1, Status.PASS));
        nowNs = Duration.ofSeconds(10).toNanos();

        fraction[0] = 0.2;
        assertThat(count.line()).isEqualTo("1 tests, 0 failed, 0:10, ETA 1:20");
        fraction[0] = Double.NaN;
        assertThat(count.line()).isEqualTo("1 tests, 0 failed, 0:10");
    }

    @Test
    void planThatGrowsWithEachRepeatGivesNoEstimate() {
        add("run", new RunStarted(RunInfo.newBuilder().setPlannedTests(1L).build()));
        add("run", Payloads.verdict("a", null, 1, Status.PASS));
        add("run", new RunUpdated(RunInfo.newBuilder().setPlannedTests(2L).build()));

        assertThat(count.line()).isEqualTo("1 tests, 0 failed, 0:00");
    }

    private void add(String runId, Object payload) {
        count.add(new Event(runId, 0L, Instant.EPOCH, payload));
    }
}

package io.clpulse.cli.progress;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class EntryProgressTest {
    private long nowNs;

    @Test
    void theTimeLeftComesFromWhatTheEntriesTookBeforeAndNotFromTheirNumber() {
        Map<String, Duration> known = Map.of("long", Duration.ofSeconds(90), "short", Duration.ofSeconds(10));
        ProgressCount count = new ProgressCount(() -> nowNs);
        EntryProgress device = new EntryProgress(() -> nowNs);
        count.add(new Event("run", 0L, Instant.EPOCH, new RunStarted(new RunInfo())));
        count.follow(device);
        device.plan(List.of("long", "short"), 1, entry -> Optional.ofNullable(known.get(entry)));

        device.started("long");
        nowNs = Duration.ofSeconds(30).toNanos();
        assertThat(count.line()).isEqualTo("0/2 entries, 0 tests, 0 failed, 0:30, ETA 1:10");

        nowNs = Duration.ofSeconds(90).toNanos();
        device.finished("long");
        assertThat(count.line()).isEqualTo("1/2 entries, 0 tests, 0 failed, 1:30, ETA 0:10");
    }
}

package io.clpulse.server.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.PartitionWriter;
import io.clpulse.storage.Sql;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DailyPruningTest {
    @Test
    void eachThingGoesOnTheDayAfterItsOwnAge(@TempDir Path folder) {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2025-03-06T23:00:00Z"));
        MeterRegistry metrics = new SimpleMeterRegistry();
        PruningAges ages = PruningAges.parse(List.of("1d", "test_starts=2d"));
        Archive archive = Archive.open(folder);
        Instant time = Instant.parse("2025-03-04T05:00:00Z");
        try (PartitionWriter writer = archive.writer(Topic.EVENTS, "topic", 0)) {
            Launch launch = Payloads.launch("t", null, 1, Payloads.KERNEL_COMMAND);
            writer.append(0, Codec.events().encode(new Event("run", 0L, time, launch)));
            writer.append(1, Codec.events().encode(new Event("run", 1L, time, new TestStarted("t", null, 1))));
            assertThat(writer.commit()).isTrue();
        }
        try (Database database = archive.openDatabase()) {
            try (DailyPruning pruning = new DailyPruning(archive, ages, metrics, now::get, Duration.ZERO)) {
                await().until(() -> metrics.counter("clpulse.pruning.rows").count() == 1);
                assertThat(kinds(database)).containsExactly("test_started");

                now.set(now.get().plus(Duration.ofHours(1)));

                await().until(() -> metrics.counter("clpulse.pruning.rows").count() == 2);
                assertThat(kinds(database)).isEmpty();
            }
        }
    }

    @Test
    void anAgeAloneIsThatOfWhatPruneTakesByDefault() {
        assertThat(PruningAges.parse(List.of("evidence=7d", " 90d", "branch_runs=30d"))
                        .daysByTable())
                .isEqualTo(Map.of("launches", 90, "evidence", 7, "branch_runs", 30));
        assertThat(PruningAges.parse(List.of()).daysByTable()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"90", "3m", "-1d", "=1d", "verdicts", "runs=1d", "1d,2d", "logs=1d,logs=2d", "999999d"})
    void anAgeIsNeverGuessed(String rules) {
        assertThatThrownBy(() -> PruningAges.parse(List.of(rules.split(",")))).isInstanceOf(InputException.class);
    }

    private static List<String> kinds(Database database) {
        return database.list(Sql.of("FROM events"), row -> row.text("kind"));
    }
}

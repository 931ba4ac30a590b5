package io.clpulse.storage;

import static io.clpulse.schemas.Topic.EVENTS;
import static io.clpulse.storage.Records.TIME;
import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.launch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.problem.InputException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final LocalDate NEXT_DAY = LocalDate.of(2025, 3, 5);

    @Test
    void oldLaunchesGoAndAResendDoesNotBringThemBack(@TempDir Path directory) {
        Archive archive = Archive.open(directory);
        byte[][] run = {
            event("r", 0, launch(1)),
            event("r", 1, Payloads.verdict("t", null, 1, Status.PASS)),
            event("r", 2, TIME.plus(Duration.ofDays(1)), launch(2))
        };
        Records.store(archive, EVENTS, run);
        Retention retention = new Retention(Set.of("launches"), NEXT_DAY);
        List<Retention.Dropped> foreseen = retention.preview(directory);

        assertThat(archive.prune(retention))
                .isEqualTo(foreseen)
                .extracting(Retention.Dropped::rows)
                .containsExactly(1L);

        Records.store(archive, EVENTS, run);

        try (Database database = archive.openDatabase()) {
            assertThat(Records.rows(database, "SELECT seq, kind FROM events ORDER BY seq"))
                    .containsExactly("[1, verdict]", "[2, launch]");
        }
        assertThat(directory.resolve("launches/date=2025-03-04")).isEmptyDirectory();
        assertThat(archive.prune(retention)).isEmpty();
    }

    @Test
    void whatHistoryRestsOnCannotBePruned() {
        assertThatThrownBy(() -> new Retention(Set.of("verdicts"), NEXT_DAY))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("cannot prune 'verdicts'; choose from launches");
    }
}

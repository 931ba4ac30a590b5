package io.clpulse.server.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.clpulse.processors.notify.AlertSource;
import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.query.questions.TestArchive;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.Status;
import io.clpulse.storage.AlertAction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchivedAlertsTest extends ArchiveFixture {
    @Test
    void alertsAreReadAgainOnlyWhenOneChangesOrIsActedOn() {
        AlertSource source = withAnOpenAlert();
        List<Version> first = source.versions();

        archive.run(1).test("test", Status.PASS).end();
        archive.database();
        assertThat(source.versions()).isSameAs(first).map(Version::silenced).containsExactly(false);

        archive.archive().recordAlertAction(List.of("a"), AlertAction.ACK, null, null);
        assertThat(source.versions()).map(Version::silenced).containsExactly(true);

        archive.add(TestArchive.alert("a", 2, AlertState.RESOLVED, "test"));
        archive.database();
        assertThat(source.versions()).map(Version::open).containsExactly(true, false);
        assertThat(source.contents(source.versions()))
                .map(content -> content.alert().getState())
                .containsExactlyInAnyOrder(AlertState.OPEN, AlertState.RESOLVED);
    }

    @Test
    void theEndOfAMuteIsSeenThoughNothingIsStored() {
        AlertSource source = withAnOpenAlert();
        source.versions();

        archive.archive()
                .recordAlertAction(List.of("a"), AlertAction.MUTE, Instant.now().plusSeconds(1), null);

        await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(() -> !source.versions().get(0).silenced());
    }

    private AlertSource withAnOpenAlert() {
        archive.add(TestArchive.alert("a", 1, AlertState.OPEN, "test"));
        return new ArchivedAlerts(archive.archive(), archive.database());
    }
}

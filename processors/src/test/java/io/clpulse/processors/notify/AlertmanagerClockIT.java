package io.clpulse.processors.notify;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.notify.Notification.Event;
import io.clpulse.schemas.LocalAlertmanager;
import io.clpulse.schemas.avro.Alert;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real Alertmanager whose clock differs from ours by so many seconds. */
class AlertmanagerClockIT {
    private static LocalAlertmanager alertmanager;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        alertmanager = new LocalAlertmanager(folder);
    }

    @AfterAll
    static void stop() {
        alertmanager.close();
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "5, 0", "5, 86400", "45, 600", "45, -3600", "7200, 0", "7200, 86400", "-5, 0", "-7200, 600"})
    void anAlertFiresAndEndsWhateverTheClocksSay(long behindSeconds, long ageSeconds) throws Exception {
        Clock ours = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(behindSeconds));
        Alert alert = Notification.sample(ours.instant().minusSeconds(ageSeconds), null)
                .alert();
        alert.setAlertId(UUID.randomUUID().toString());

        for (Event event : new Event[] {Event.OPENED, Event.SILENCED, Event.REPEATED, Event.RESOLVED, Event.TEST}) {
            client(ours).send(new Notification(event, alert, ours.instant(), null));

            assertThat(alertmanager.firing().contains(alert.getAlertId()))
                    .as("firing after %s", event)
                    .isEqualTo(event != Event.SILENCED && event != Event.RESOLVED);
        }
    }

    private static ReceiverClient client(Clock clock) {
        return new ReceiverClient(
                new Receiver(
                        "on-call", Receiver.Type.ALERTMANAGER, alertmanager.url(), null, null, Duration.ofMinutes(1)),
                clock);
    }
}

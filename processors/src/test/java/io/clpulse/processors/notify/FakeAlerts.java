package io.clpulse.processors.notify;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Alerts in memory. */
final class FakeAlerts implements AlertSource {
    final Set<String> silenced = new HashSet<>();
    final List<Outstanding> outstanding = new ArrayList<>();
    private final Map<String, List<Alert>> alerts = new LinkedHashMap<>();

    /** Adds the alert's next version. */
    Alert add(String id, AlertState state, int testCount) {
        List<Alert> versions = alerts.computeIfAbsent(id, key -> new ArrayList<>());
        Alert alert = Notification.sample(Instant.EPOCH, null).alert();
        alert.setAlertId(id);
        alert.setVersion(versions.size() + 1);
        alert.setState(state);
        alert.setTestCount(testCount);
        versions.add(alert);
        return alert;
    }

    @Override
    public List<Version> versions() {
        List<Version> all = new ArrayList<>();
        alerts.forEach((id, versions) -> {
            boolean over = versions.get(versions.size() - 1).getState() == AlertState.RESOLVED;
            for (Alert alert : versions) {
                all.add(new Version(
                        id,
                        alert.getVersion(),
                        alert.getKind(),
                        new Lane(alert.getSuite(), alert.getDevice()),
                        Objects.requireNonNullElse(alert.getCause(), id),
                        alert.getTests().isEmpty()
                                ? null
                                : alert.getTests().get(0).getTest(),
                        alert.getState() == AlertState.OPEN,
                        alert.getTestCount(),
                        alert.getVersion() == versions.size(),
                        over,
                        !over && silenced.contains(id)));
            }
        });
        return all;
    }

    @Override
    public List<Outstanding> outstanding(Version version) {
        return List.copyOf(outstanding);
    }

    @Override
    public List<Content> contents(List<Version> versions) {
        return versions.stream()
                .map(version -> new Content(alerts.get(version.alertId()).get(version.version() - 1), Instant.EPOCH))
                .toList();
    }
}

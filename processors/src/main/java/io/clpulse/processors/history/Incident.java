package io.clpulse.processors.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.processors.history.Symptom.Onset;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AffectedTest;
import io.clpulse.schemas.avro.Alert;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.avro.AlertState;
import io.clpulse.schemas.avro.RunReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One alert through its versions. It opens with its first subjects, takes more with the same cause, and resolves for
 * good once all have recovered. A speed-up is resolved from its first version on.
 */
final class Incident {
    /** At three bytes a character, a part stays below the largest value that a topic takes. */
    private static final int PART_CHARS = 200_000;

    private static final int CHARS_PER_TEST = 12;

    private final Alert alert;
    private final Map<Subject, AffectedTest> tests = new HashMap<>();
    private boolean changed;

    /** Takes over the record. */
    Incident(Alert stored) {
        alert = stored;
        stored.getTests().forEach(test -> tests.put(Subject.of(test), test));
        stored.setTests(List.of());
    }

    /** The id follows from the run that raises it, so a replay gives the same one and a later return another. */
    static Incident open(FinishedRun run, AlertKind kind, Cause cause, Onset onset) {
        Lane lane = run.lane();
        String identity = String.join(
                "\n",
                lane.key(),
                Names.of(kind),
                run.facts().runId(),
                onset.firstBad().runId(),
                cause.key());
        Alert alert = new Alert();
        alert.setAlertId("%016x"
                .formatted(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).getMostSignificantBits()));
        alert.setKind(kind);
        alert.setState(AlertState.OPEN);
        alert.setSuite(lane.suite());
        alert.setDevice(lane.device());
        alert.setCause(cause.key());
        boolean aboutTests = kind != AlertKind.RUN_LOST && kind != AlertKind.UNPLACED_RUN;
        alert.setArguments(aboutTests ? run.facts().info().getArguments() : null);
        alert.setDetail(cause.detail());
        alert.setRaised(run.facts().reference());
        alert.setRaisedAt(run.summary().getLastEventAt());
        alert.setTests(List.of());
        Incident incident = new Incident(alert);
        incident.setOnset(onset);
        return incident;
    }

    String id() {
        return alert.getAlertId();
    }

    AlertKind kind() {
        return alert.getKind();
    }

    Cause cause() {
        return new Cause(requireNonNullElse(alert.getCause(), Cause.UNKNOWN.key()), alert.getDetail());
    }

    @Nullable
    String arguments() {
        return alert.getArguments();
    }

    boolean has(Cause cause) {
        return cause.key().equals(alert.getCause());
    }

    boolean isOpen() {
        return alert.getState() == AlertState.OPEN;
    }

    boolean isAboutTime() {
        return kind() == AlertKind.SLOWDOWN || kind() == AlertKind.DEVICE_SLOWDOWN || kind() == AlertKind.SPEEDUP;
    }

    RunReference firstBad() {
        return alert.getFirstBad();
    }

    Optional<RunReference> lastGood() {
        return Optional.ofNullable(alert.getLastGood());
    }

    RunReference raised() {
        return alert.getRaised();
    }

    Collection<AffectedTest> tests() {
        return tests.values();
    }

    /** For a subject that it covers. */
    AffectedTest test(Subject subject) {
        return requireNonNull(tests.get(subject));
    }

    /** The subjects that have neither recovered nor left the suite. */
    List<Subject> standing() {
        return tests.keySet().stream().filter(this::covers).toList();
    }

    boolean covers(Subject subject) {
        AffectedTest test = tests.get(subject);
        return test != null && !test.getRecovered() && !test.getGone();
    }

    void add(AffectedTest test) {
        tests.put(Subject.of(test), test);
        changed = true;
    }

    void recover(Subject subject) {
        if (covers(subject)) {
            add(AffectedTest.newBuilder(requireNonNull(tests.get(subject)))
                    .setRecovered(true)
                    .build());
        }
    }

    /** For a subject that has left the suite, which is no recovery. */
    void letGo(Subject subject) {
        if (covers(subject)) {
            add(AffectedTest.newBuilder(requireNonNull(tests.get(subject)))
                    .setGone(true)
                    .build());
        }
    }

    /** Ends it, and claims nothing about the subjects that still stand. */
    void resolve() {
        alert.setState(AlertState.RESOLVED);
        changed = true;
    }

    void setOnset(Onset onset) {
        LaneRun lastGood = onset.lastGood();
        alert.setLastGood(lastGood == null ? null : lastGood.reference());
        alert.setFirstBad(onset.firstBad().reference());
        alert.setChanges(lastGood == null ? List.of() : onset.firstBad().changesSince(lastGood));
        changed = true;
    }

    void setDetail(@Nullable String detail) {
        alert.setDetail(detail);
    }

    /** The parts of its next version; none when nothing has changed. */
    List<Alert> publish() {
        if (!changed) {
            return List.of();
        }
        changed = false;
        if (kind() == AlertKind.SPEEDUP || (!tests.isEmpty() && standing().isEmpty())) {
            alert.setState(AlertState.RESOLVED);
        }
        List<AffectedTest> ordered = tests.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Subject.ORDER))
                .map(Map.Entry::getValue)
                .toList();
        alert.setVersion(alert.getVersion() + 1);
        alert.setTestCount(ordered.size());
        List<AffectedTest> standing =
                ordered.stream().filter(test -> covers(Subject.of(test))).toList();
        alert.setTitle(
                Titles.of(kind(), cause(), standing.isEmpty() ? ordered : standing, alert.getLastGood() == null));
        return parts(ordered);
    }

    private List<Alert> parts(List<AffectedTest> ordered) {
        List<Alert> parts = new ArrayList<>();
        int from = 0;
        do {
            int to = from;
            for (int chars = 0; to < ordered.size() && chars < PART_CHARS; to++) {
                chars += CHARS_PER_TEST + Subject.of(ordered.get(to)).label().length();
            }
            parts.add(Alert.newBuilder(alert)
                    .setPart(parts.size())
                    .setTests(ordered.subList(from, to))
                    .build());
            from = to;
        } while (from < ordered.size());
        return parts;
    }
}

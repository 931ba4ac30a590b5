package io.clpulse.processors.run;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.OutcomeRule;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Outcome;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.RunUpdated;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run's facts, counts and outcome, from its events in order. */
final class RunTally {
    private static final int NOTICES_PER_SEVERITY = 50;

    private final OutcomeRule rule = new OutcomeRule();
    private final Map<Status, Long> testCounts = new EnumMap<>(Status.class);
    private final Map<Status, Long> subtestCounts = new EnumMap<>(Status.class);
    private final Map<Severity, Long> noticeCounts = new EnumMap<>(Severity.class);
    private final List<Notice> notices = new ArrayList<>();
    private RunInfo info = new RunInfo();
    private @Nullable Totals totals;
    private @Nullable Ending ending;
    private long distinctTests;
    private long launches;
    private long lenientPasses;
    private long lastSeq = -1;
    private Instant lastEventAt = Instant.EPOCH;

    void passOver(Event event) {
        lastSeq = event.getSeq();
        // Most launches share their millisecond, and storing a reference costs more than comparing.
        if (!event.getTime().equals(lastEventAt)) {
            lastEventAt = event.getTime();
        }
    }

    void add(Event event) {
        passOver(event);
        Object payload = event.getPayload();
        if (payload instanceof Launch) {
            launches++;
        } else if (payload instanceof Verdict verdict) {
            rule.add(verdict);
            (verdict.getSubtest() == null ? testCounts : subtestCounts).merge(verdict.getStatus(), 1L, Long::sum);
            distinctTests += verdict.getSubtest() == null && verdict.getIteration() == 1 ? 1 : 0;
            lenientPasses += verdict.getLenient() ? 1 : 0;
        } else if (payload instanceof Notice notice) {
            add(notice);
        } else if (payload instanceof RunStarted started) {
            info = started.getInfo();
        } else if (payload instanceof RunUpdated updated) {
            info = updated.getInfo();
        } else if (payload instanceof Totals stated) {
            totals = stated;
        } else if (payload instanceof RunFinished finished) {
            end(finished.getEnding());
        }
    }

    void add(Notice notice) {
        rule.add(notice);
        if (noticeCounts.merge(notice.getSeverity(), 1L, Long::sum) <= NOTICES_PER_SEVERITY) {
            notices.add(new Notice(
                    notice.getSeverity(),
                    Excerpts.of(notice.getMessage()),
                    Excerpts.ofNullable(notice.getTest()),
                    Excerpts.ofNullable(notice.getLocation()),
                    null,
                    Excerpts.ofNullable(notice.getApiCall())));
        }
    }

    void end(Ending how) {
        ending = how;
    }

    boolean hasEnded() {
        return ending != null;
    }

    boolean hasFailed() {
        return rule.outcome(Ending.COMPLETED) == Outcome.FAILED;
    }

    long distinctTests() {
        return distinctTests;
    }

    long lastSeq() {
        return lastSeq;
    }

    boolean failsRun(String test, @Nullable String subtest) {
        return rule.failsRun(test, subtest);
    }

    RunSummary summary(long flakyTests) {
        return summary(flakyTests, ending);
    }

    RunSummary summary(long flakyTests, @Nullable Ending ending) {
        return new RunSummary(
                info,
                rule.outcome(ending),
                ending,
                lastSeq,
                lastEventAt,
                byName(testCounts),
                byName(subtestCounts),
                flakyTests,
                lenientPasses,
                launches,
                List.copyOf(notices),
                totals);
    }

    private static Map<String, Long> byName(Map<Status, Long> counts) {
        Map<String, Long> named = new LinkedHashMap<>();
        counts.forEach((status, count) -> named.put(Names.of(status), count));
        return named;
    }
}

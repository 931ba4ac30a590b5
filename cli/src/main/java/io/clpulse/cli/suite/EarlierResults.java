package io.clpulse.cli.suite;

import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.avro.specific.SpecificRecord;

/** What the earlier commands of a resumed suite did on one device, and so what is left. */
public final class EarlierResults {
    /** One death is more likely chance. A test that was running at two may be what takes the machine down. */
    private static final int MOST_DEATHS = 2;

    private final List<JournalPart> parts;
    private final int repeat;
    private final int retries;
    private final Map<String, Tally> tests = new HashMap<>();
    private final Map<String, Integer> rounds = new HashMap<>();
    private final Set<String> planned = new HashSet<>();
    private final Map<String, Integer> deaths = new TreeMap<>();

    private static final class Tally {
        int lastIteration;
        int repeats;
        int retriesOfLast;
        boolean failedLast;
    }

    EarlierResults(List<JournalPart> parts, int repeat, int retries) {
        this.parts = parts;
        this.repeat = repeat;
        this.retries = retries;
        for (JournalPart part : parts) {
            planned.addAll(part.plannedEntries());
            part.verdicts().forEach(this::count);
            part.finishedEntries().forEach(entry -> rounds.merge(entry, 1, Integer::sum));
            part.suspects().forEach(suspect -> deaths.merge(suspect, 1, Integer::sum));
        }
    }

    /** Those that some entry still lacks. */
    public int repeatsLeft() {
        int fewest = planned.stream()
                .mapToInt(entry -> rounds.getOrDefault(entry, 0))
                .min()
                .orElse(0);
        return Math.max(1, repeat - fewest);
    }

    /** The tests that need not run again. */
    public Set<String> doneTests() {
        Set<String> done = givenUp();
        tests.forEach((test, tally) -> {
            if (tally.repeats >= repeat && !awaitsRetry(test)) {
                done.add(test);
            }
        });
        return done;
    }

    public Set<String> doneEntries() {
        Set<String> done = givenUp();
        // A test that was given up has run again only if its program cannot leave it out.
        deaths.forEach((test, count) -> planned.stream()
                .filter(entry -> count > MOST_DEATHS && test.startsWith(entry + '@'))
                .forEach(done::add));
        rounds.forEach((entry, count) -> {
            if (count >= repeat) {
                done.add(entry);
            }
        });
        return done;
    }

    /** Makes the earlier results a part of the new run, which is then judged as a whole. */
    void replay(RunSink sink) {
        parts.forEach(part -> part.replay(sink));
        deaths.forEach((name, count) -> {
            if (count >= MOST_DEATHS) {
                Verdict verdict = Payloads.verdict(name, null, lastIteration(name) + 1, Status.INCOMPLETE);
                verdict.setMessage("clpulse or the machine died twice while it ran, so it is not tried again");
                sink.emit(verdict);
            } else {
                sink.emit(new Notice(Severity.WARNING, "it was running when clpulse or the machine died", name, null));
            }
        });
    }

    /** Numbers an execution of this command after those of the earlier ones. */
    void placeAfter(SpecificRecord payload) {
        if (tests.isEmpty() && deaths.isEmpty()) {
            return;
        }
        TestRound.of(payload).ifPresent(round -> {
            if (payload instanceof Verdict verdict && round.iteration() == 1 && awaitsRetry(round.test())) {
                verdict.setRetry(true);
            }
            int givenUp = deaths.getOrDefault(round.test(), 0) >= MOST_DEATHS ? 1 : 0;
            TestRound.renumber(payload, lastIteration(round.test()) + givenUp + round.iteration());
        });
    }

    boolean hasDied() {
        return parts.stream().anyMatch(JournalPart::died);
    }

    private int lastIteration(String test) {
        Tally tally = tests.get(test);
        return tally == null ? 0 : tally.lastIteration;
    }

    /** Its next execution is the retry that the interruption kept from it. */
    private boolean awaitsRetry(String test) {
        Tally tally = tests.get(test);
        return repeat == 1 && tally != null && tally.failedLast && tally.retriesOfLast < retries;
    }

    private Set<String> givenUp() {
        Set<String> names = new HashSet<>(deaths.keySet());
        names.removeIf(name -> deaths.getOrDefault(name, 0) < MOST_DEATHS);
        return names;
    }

    private void count(Verdict verdict) {
        Tally tally = tests.computeIfAbsent(verdict.getTest(), first -> new Tally());
        tally.lastIteration = Math.max(tally.lastIteration, verdict.getIteration());
        tally.repeats += verdict.getRetry() ? 0 : 1;
        tally.retriesOfLast = verdict.getRetry() ? tally.retriesOfLast + 1 : 0;
        tally.failedLast = Statuses.isUnexpectedFailure(verdict.getStatus());
    }
}

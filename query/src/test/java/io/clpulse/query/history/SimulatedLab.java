package io.clpulse.query.history;

import static java.util.Comparator.comparing;

import io.clpulse.processors.history.FinishedRun;
import io.clpulse.processors.history.LaneHistory;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunFinished;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunJudged;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * A lab that knows the truth. Its builds run in two shards, and its commits break, mend and revert tests and kill the
 * driver. Two tests are flaky. Jobs are run again, arrive late or are uploaded by mistake, and changes are proposed.
 */
final class SimulatedLab {
    private static final int SHARDS = 2;
    private static final int TESTS_PER_SHARD = 6;
    private static final int FLAKY_TEST = 1;
    private static final double FLAKE_RATE = 0.15;
    private static final String FLAKE = "the checksum differs";
    private static final String CRASH = "the program died of SIGSEGV";
    private static final List<String> FAULTS = List.of(FLAKE, CRASH, "error -5", "wrong sign");

    /** What was judged, in the order of arrival and without what was removed. */
    final List<Job> jobs = new ArrayList<>();
    /** Every answer of the gate as it was given. */
    final List<Answer> answers = new ArrayList<>();

    private final Random random;
    private final Listener listener;
    private final List<Code> commits = new ArrayList<>();
    private final List<Runnable> late = new ArrayList<>();
    private LaneHistory history = LaneHistory.empty(List::of);
    private int started;

    /** Hears all that the lab does to its pipeline. */
    interface Listener {
        default void receive(List<Event> events, List<Summary> parts) {}

        default void remove(String runId) {}
    }

    /** @param faults by test, the message with which it always fails */
    record Code(Map<String, String> faults, boolean dead) {}

    /**
     * One run.
     *
     * @param failed by test, the message of those that never passed in it
     */
    record Job(
            String id,
            int position,
            int shard,
            boolean change,
            Code code,
            Map<String, String> failed,
            List<Summary> parts,
            RunJudged judged) {
        boolean isRed() {
            return judged.getRegressions() > 0;
        }

        Job judgedAs(RunJudged other) {
            return new Job(id, position, shard, change, code, failed, parts, other);
        }
    }

    /** @param before the shard's run in the newest earlier build that had arrived with a working driver */
    record Answer(Job job, @Nullable Job before) {
        /** It has a fault that the build before did not have. */
        boolean isGuilty() {
            return job.code().dead() || newFaults().findAny().isPresent();
        }

        /** Its only new faults look just as a flake did that failed by chance in the build before. */
        boolean isDisguised() {
            return !job.code().dead()
                    && before != null
                    && newFaults()
                            .allMatch(test -> job.failed()
                                    .get(test)
                                    .equals(before.failed().get(test)));
        }

        private Stream<String> newFaults() {
            return testsOf(job.shard()).stream()
                    .filter(job.code().faults()::containsKey)
                    .filter(test -> before == null
                            || !job.code()
                                    .faults()
                                    .get(test)
                                    .equals(before.code().faults().get(test)));
        }
    }

    SimulatedLab(long seed, Listener listener) {
        this.random = new Random(seed);
        this.listener = listener;
    }

    static List<String> testsOf(int shard) {
        return IntStream.range(0, TESTS_PER_SHARD)
                .mapToObj(test -> "Shard%d.test%d".formatted(shard, test))
                .toList();
    }

    void nextBuild() {
        List<Runnable> due = List.copyOf(late);
        late.clear();
        int position = commits.size();
        Code code = position == 0 ? new Code(Map.of(), false) : commitAfter(position - 1);
        commits.add(code);
        for (int shard = 0; shard < SHARDS; shard++) {
            int own = shard;
            Runnable job = () -> run(position, own, false, code);
            if (position > 0 && chance(0.08)) {
                late.add(job);
            } else {
                job.run();
            }
            if (chance(0.1)) {
                job.run();
            }
        }
        due.forEach(Runnable::run);
        if (chance(0.06)) {
            remove(run(position, 0, false, withFault(code)));
        }
        for (int change = 0; change < 2; change++) {
            int base = Math.max(0, position - random.nextInt(3));
            Code proposed = chance(0.5) ? withFault(commits.get(base)) : commits.get(base);
            run(base, random.nextInt(SHARDS), true, chance(0.03) ? new Code(proposed.faults(), true) : proposed);
        }
    }

    private Code commitAfter(int position) {
        Code last = commits.get(position);
        double draw = random.nextDouble();
        if (draw < 0.06 || (last.dead() && draw < 0.4)) {
            return new Code(last.faults(), true);
        }
        Code alive = new Code(last.faults(), false);
        if (draw < 0.3) {
            return withFault(alive);
        }
        if (draw < 0.4) {
            return new Code(commits.get(Math.max(0, position - 1)).faults(), false);
        }
        Map<String, String> faults = new TreeMap<>(last.faults());
        faults.keySet().removeIf(test -> chance(0.2));
        return new Code(faults, false);
    }

    /** Breaks a test that works. The first of each shard never breaks. */
    private Code withFault(Code code) {
        Map<String, String> faults = new TreeMap<>(code.faults());
        faults.putIfAbsent(
                testsOf(random.nextInt(SHARDS)).get(random.nextInt(1, TESTS_PER_SHARD)),
                FAULTS.get(random.nextInt(FAULTS.size())));
        return new Code(faults, code.dead());
    }

    private Job run(int position, int shard, boolean change, Code code) {
        String id = "run-%05d".formatted(++started);
        RunAggregate run = RunAggregate.detailed();
        List<Event> events = new ArrayList<>();
        Consumer<Object> emit = payload -> {
            events.add(new Event(id, (long) events.size(), Instant.ofEpochSecond(started), payload));
            run.add(events.get(events.size() - 1));
        };
        emit.accept(new RunStarted(labels(position, shard, change)));
        Map<String, String> failed = new TreeMap<>();
        testsOf(shard).forEach(test -> emit.accept(execute(test, 1, code, failed)));
        history.reruns(FinishedRun.of(SummaryParts.snapshot(id, run))).flakes().forEach((test, most) -> {
            for (int rerun = 1; rerun <= most && failed.containsKey(test); rerun++) {
                emit.accept(execute(test, 1 + rerun, code, failed));
            }
        });
        emit.accept(new RunFinished(Ending.COMPLETED));

        List<Summary> parts = new ArrayList<>();
        SummaryParts.forEach(id, run, parts::add);
        Job job = new Job(id, position, shard, change, code, failed, parts, judge(parts));
        Job before = jobs.stream()
                .filter(other -> !other.change()
                        && other.shard() == shard
                        && !other.code().dead())
                .filter(other -> other.position() < position + (change ? 1 : 0))
                .max(comparing(Job::position).thenComparing(Job::id))
                .orElse(null);
        answers.add(new Answer(job, before));
        jobs.add(job);
        listener.receive(events, parts);
        return job;
    }

    /** Each shard has a job of its own, and changes come from forks whose branch is called master. */
    private RunInfo labels(int position, int shard, boolean change) {
        RunInfo info = new RunInfo();
        info.setSuite("suite");
        info.setDevice("gpu");
        info.setJob("job " + started);
        info.setSelection("shard " + shard);
        info.setPosition(position + (change ? 1L : 0));
        info.setRevision(change ? "change " + started : "r" + position);
        info.setBranch("master");
        info.setBase(change ? "position:" + position : null);
        return info;
    }

    private Verdict execute(String test, int iteration, Code code, Map<String, String> failed) {
        String message = code.dead() ? CRASH : code.faults().get(test);
        if (message == null && test.endsWith("test" + FLAKY_TEST) && chance(FLAKE_RATE)) {
            message = FLAKE;
        }
        Status failure = CRASH.equals(message) ? Status.CRASH : Status.FAIL;
        Verdict verdict = Payloads.verdict(test, null, iteration, message == null ? Status.PASS : failure);
        verdict.setMessage(message);
        verdict.setRetry(iteration > 1);
        String outcome = message;
        failed.compute(test, (same, earlier) -> outcome);
        return verdict;
    }

    private void remove(Job mistake) {
        listener.remove(mistake.id());
        jobs.remove(mistake);
        history = LaneHistory.empty(List::of);
        jobs.replaceAll(job -> job.judgedAs(judge(job.parts())));
    }

    private RunJudged judge(List<Summary> parts) {
        List<SpecificRecord> records = history.judge(FinishedRun.of(parts));
        return (RunJudged) records.get(records.size() - 1);
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }
}

package io.clpulse.executor.schedule;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clpulse.executor.rerun.RerunPlan;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.source.Ordering;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulerSimulationTest {
    private final List<Fake> running = new ArrayList<>();
    private final List<String> log = Collections.synchronizedList(new ArrayList<>());
    private int jobs = 1;
    private int mostAtOnce;

    @Test
    void randomPlansKeepEveryRuleOfOrderOnEveryDevice() {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            jobs = 1 + random.nextInt(4);
            Pace pace = new Pace(jobs, 1 + random.nextInt(2), random.nextInt(2), seed % 3 == 0 ? 7L : null, false);
            List<Run> runs = IntStream.range(0, 1 + random.nextInt(3))
                    .mapToObj(device -> randomRun(device, random))
                    .toList();

            Scheduler.run(runs.stream().map(Run::workload).toList(), pace, () -> false);

            for (Run run : runs) {
                assertThat(run.endings).as("seed %d", seed).containsExactly(Ending.COMPLETED);
                for (Fake work : run.works) {
                    boolean blocked = work.isBlocked();
                    assertThat(List.of(work.rounds, work.piecesRun, work.retries, work.leftOut))
                            .as("seed %d, %s", seed, work.name)
                            .containsExactly(
                                    pace.repeat(),
                                    blocked ? 0 : pace.repeat() * work.pieces,
                                    blocked || !work.fails ? 0 : pace.repeat() * pace.retries(),
                                    blocked ? pace.repeat() : 0);
                }
            }
        }
        assertThat(mostAtOnce).isGreaterThan(2);
    }

    @Test
    void costGoesFirstAndThenWhatIsUnknownOrLongest() {
        Run run = new Run(0);
        // Each takes both jobs, so that the order of starts is the order of the log.
        Ordering wide = new Ordering(false, Set.of(), 2, Set.of(), Ordering.Fixtures.NONE, 0);
        run.add("short", wide).expected = Duration.ofSeconds(1);
        run.add("long", wide).expected = Duration.ofSeconds(9);
        run.add("new", wide);
        run.add("costly", new Ordering(false, Set.of(), 2, Set.of(), Ordering.Fixtures.NONE, 5));
        jobs = 2;

        Scheduler.run(List.of(run.workload()), new Pace(2, 1, 0, null, false), () -> false);

        assertThat(log).containsExactly("costly", "new", "long", "short");
    }

    @Test
    void idleJobsHelpWithARoundThatHasPieces() {
        Run run = new Run(0);
        Fake large = run.add("large", Ordering.FREE);
        large.pieces = 3;
        large.meeting = new CountDownLatch(3);
        jobs = 3;

        Scheduler.run(List.of(run.workload()), new Pace(3, 1, 0, null, false), () -> false);

        assertThat(mostAtOnce).isEqualTo(3);
    }

    @Test
    void aRerunGetsItsFixtureBackAndCleansItAgain() {
        Run run = withFixture();
        run.reruns = new RerunPolicy(() -> new RerunPlan(Map.of("user", 2), Map.of()), Duration.ofHours(1));

        Scheduler.run(List.of(run.workload()), new Pace(1, 1, 0, null, false), () -> false);

        assertThat(log).containsExactly("up", "user", "other", "down", "up", "user", "user", "down");
    }

    @Test
    void stoppingOnAnErrorStillCleans() {
        Run run = withFixture();

        Scheduler.run(List.of(run.workload()), new Pace(1, 1, 0, null, true), () -> false);

        assertThat(log).containsExactly("up", "user", "down");
        assertThat(run.endings).containsExactly(Ending.INTERRUPTED);
    }

    @Test
    void aBrokenDeviceLosesItsRunAndFreesItsLocksForTheOthers() {
        Ordering locked = new Ordering(false, Set.of("lock"), 1, Set.of(), Ordering.Fixtures.NONE, 0);
        Run broken = new Run(0);
        broken.add("a", locked).breaks = true;
        Run sound = new Run(1);
        sound.add("a", locked);
        sound.add("b", Ordering.SERIAL);
        jobs = 2;

        assertThatThrownBy(() -> Scheduler.run(
                        List.of(broken.workload(), sound.workload()), new Pace(2, 1, 0, null, false), () -> false))
                .hasMessage("the device is gone");

        assertThat(broken.endings).containsExactly(Ending.LOST);
        assertThat(sound.endings).containsExactly(Ending.COMPLETED);
    }

    @Test
    void worksThatWaitForEachOtherAreRefusedAndDoNotHang() {
        Run run = new Run(0);
        run.add("a", new Ordering(false, Set.of(), 1, Set.of("b"), Ordering.Fixtures.NONE, 0));
        run.add("b", new Ordering(false, Set.of(), 1, Set.of("a"), Ordering.Fixtures.NONE, 0));

        assertThatThrownBy(() -> Scheduler.run(List.of(run.workload()), new Pace(2, 1, 0, null, false), () -> false))
                .hasMessage("works wait for each other");
    }

    private Run withFixture() {
        Run run = new Run(0);
        run.checksOrder = false;
        run.add("down", fixtures(Set.of(), Set.of("f"), Set.of()));
        run.add("user", fixtures(Set.of(), Set.of(), Set.of("f"))).fails = true;
        run.add("other", fixtures(Set.of(), Set.of(), Set.of("f")));
        run.add("up", fixtures(Set.of("f"), Set.of(), Set.of()));
        return run;
    }

    private static Ordering fixtures(Set<String> setsUp, Set<String> cleans, Set<String> requires) {
        return new Ordering(false, Set.of(), 1, Set.of(), new Ordering.Fixtures(setsUp, cleans, requires), 0);
    }

    /** Each fixture is set up, required and cleaned in three spans of the numbers, so nothing waits in a circle. */
    private Run randomRun(int device, Random random) {
        Run run = new Run(device);
        int count = 1 + random.nextInt(12);
        for (int number = 0; number < count; number++) {
            List<Set<String>> roles = new ArrayList<>();
            for (int role = 0; role < 3; role++) {
                int wanted = role;
                int own = number;
                roles.add(IntStream.range(0, 3)
                        .filter(fixture -> (own <= fixture ? 0 : own <= fixture + 5 ? 1 : 2) == wanted)
                        .filter(fixture -> random.nextInt(3) == 0)
                        .mapToObj(fixture -> "f" + fixture)
                        .collect(toSet()));
            }
            Fake work = run.add(
                    "w" + number,
                    new Ordering(
                            random.nextInt(8) == 0,
                            random.nextInt(3) == 0 ? Set.of("lock" + random.nextInt(2)) : Set.of(),
                            random.nextInt(5) == 0 ? 1 + random.nextInt(5) : 1,
                            number > 0 && random.nextInt(4) == 0 ? Set.of("w" + random.nextInt(number)) : Set.of(),
                            new Ordering.Fixtures(roles.get(0), roles.get(2), roles.get(1)),
                            random.nextInt(3)));
            work.fails = random.nextInt(5) == 0;
            work.pieces = 1 + random.nextInt(3);
        }
        Collections.shuffle(run.works, random);
        return run;
    }

    private final class Run implements ScheduledRun {
        final int device;
        final List<Fake> works = new ArrayList<>();
        final List<Ending> endings = Collections.synchronizedList(new ArrayList<>());
        RerunPolicy reruns = RerunPolicy.OFF;
        boolean checksOrder = true;

        Run(int device) {
            this.device = device;
        }

        Fake add(String name, Ordering ordering) {
            Fake work = new Fake(this, name, ordering);
            works.add(work);
            return work;
        }

        Workload workload() {
            return new Workload(device, works, this, reruns);
        }

        @Override
        public void emit(SpecificRecord payload) {}

        @Override
        public boolean hasFailed() {
            return works.stream().anyMatch(work -> work.fails && work.piecesRun > 0);
        }

        @Override
        public void finished(String name) {
            synchronized (running) {
                works.stream().filter(work -> work.name.equals(name)).forEach(work -> work.rounds++);
            }
        }

        @Override
        public void finish(Ending ending) {
            endings.add(ending);
        }
    }

    /** Checks the rules whenever a piece of it starts. */
    private final class Fake implements Work {
        final Run run;
        final String name;
        final Ordering ordering;
        Duration expected;
        CountDownLatch meeting = new CountDownLatch(0);
        boolean fails;
        boolean breaks;
        int pieces = 1;
        int rounds;
        int piecesRun;
        int retries;
        int leftOut;

        Fake(Run run, String name, Ordering ordering) {
            this.run = run;
            this.name = name;
            this.ordering = ordering;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Ordering ordering() {
            return ordering;
        }

        @Override
        public Optional<Duration> expected() {
            return Optional.ofNullable(expected);
        }

        @Override
        public Round begin() {
            return new Round() {
                private int dealt;

                @Override
                public Optional<Consumer<Job>> next(int waiting) {
                    return dealt++ < pieces ? Optional.of(job -> execute(() -> piecesRun++)) : Optional.empty();
                }

                @Override
                public RoundResult result() {
                    return outcome();
                }
            };
        }

        @Override
        public void leaveOut(String reason) {
            leftOut++;
        }

        @Override
        public RoundResult again(Job job, Collection<String> tests, Set<String> retried) {
            execute(() -> retries++);
            return outcome();
        }

        boolean isBlocked() {
            return run.works.stream().anyMatch(other -> needs(other) && (other.fails || other.isBlocked()));
        }

        private boolean needs(Fake other) {
            return !Collections.disjoint(
                    ordering.fixtures().requires(), other.ordering.fixtures().setsUp());
        }

        private boolean follows(Fake other) {
            Set<String> cleaned = ordering.fixtures().cleans();
            return needs(other)
                    || ordering.after().contains(other.name)
                    || !Collections.disjoint(cleaned, other.ordering.fixtures().setsUp())
                    || !Collections.disjoint(cleaned, other.ordering.fixtures().requires());
        }

        private RoundResult outcome() {
            return RoundResult.of(name, fails ? Status.FAIL : Status.PASS);
        }

        private void execute(Runnable count) {
            if (breaks) {
                throw new IllegalStateException("the device is gone");
            }
            synchronized (running) {
                checkRules();
                running.add(this);
                mostAtOnce = Math.max(mostAtOnce, running.size());
                log.add(name);
                count.run();
            }
            meeting.countDown();
            do {
                LockSupport.parkNanos(100_000);
            } while (meeting.getCount() > 0);
            synchronized (running) {
                running.remove(this);
            }
        }

        private void checkRules() {
            assertThat(running)
                    .noneMatch(other -> ordering.serial() || other.ordering.serial(), "is beside a serial one")
                    .allMatch(
                            other -> Collections.disjoint(ordering.locks(), other.ordering.locks()), "shares no lock");
            int taken = running.stream()
                    .filter(other -> other.run.equals(run))
                    .mapToInt(Fake::processors)
                    .sum();
            assertThat(taken + processors()).isLessThanOrEqualTo(jobs);
            if (run.checksOrder) {
                assertThat(run.works).filteredOn(this::follows).allMatch(other -> other.rounds == rounds + 1);
            }
        }

        private int processors() {
            return Math.min(ordering.processors(), jobs);
        }
    }
}

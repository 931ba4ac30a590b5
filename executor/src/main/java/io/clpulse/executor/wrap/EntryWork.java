package io.clpulse.executor.wrap;

import static java.util.stream.Collectors.toSet;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.schedule.Round;
import io.clpulse.executor.schedule.RoundResult;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.ingest.command.OptionStyle;
import io.clpulse.ingest.command.TestCommand;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.TestStarted;
import io.clpulse.schemas.problem.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A command of a plan. Its tests are {@code ENTRY@test}, and what goes wrong outside them is the test {@code ENTRY}. */
public final class EntryWork implements Work {
    /** Only the last this many works are listed on the chance that they are large, so many tiny ones pay little. */
    private static final int MOST_LISTED_BLIND = 100;

    private static final Duration WORTH_SPLITTING = Duration.ofSeconds(1);

    private final CommandEntry entry;
    private final EntryContext context;
    private final @Nullable Duration expected;
    private final EntryLedger ledger;
    private @Nullable EntryProgram found;
    private @Nullable Predicate<String> chosen;
    private boolean unlisted;

    public EntryWork(CommandEntry entry, EntryContext context, @Nullable Duration expected) {
        this.entry = entry;
        this.context = context;
        this.expected = expected;
        boolean piglit = entry.reading() == CommandEntry.Reading.PIGLIT;
        // Entries that each ask one binary for one test are one program, or history could excuse none of them.
        boolean sharesBinary = entry.reading() == CommandEntry.Reading.NONE
                && entry.command().stream().anyMatch(word -> word.startsWith("--gtest_filter="));
        String program = sharesBinary ? entry.command().get(0) : entry.name();
        String arguments = TestCommand.of(
                        entry.command(), OptionStyle.COMMON, word -> false, Surroundings.of(entry)::exists)
                .arguments();
        this.ledger = new EntryLedger(
                entry.name(), piglit ? null : program, arguments.isEmpty() ? null : arguments, context.run());
    }

    @Override
    public String name() {
        return entry.name();
    }

    @Override
    public Ordering ordering() {
        return entry.ordering();
    }

    @Override
    public Optional<Duration> expected() {
        return Optional.ofNullable(expected);
    }

    @Override
    public boolean owns(String test) {
        return test.equals(name()) || (!isOneTest() && test.startsWith(name() + '@'));
    }

    /** The whole names of its tests; empty if they cannot be known without running it. */
    public Optional<List<String>> tests(Job job) {
        if (isOneTest() || entry.obstacle() != null || context.expectations().skips(name())) {
            return Optional.empty();
        }
        try {
            Optional<List<String>> tests =
                    ProcessSlots.guard(name(), () -> program().list(job).map(Suite::tests));
            unlisted = tests.isEmpty() && program().hasHarness();
            return tests.map(own -> own.stream().map(ledger::wholeName).toList());
        } catch (InputException notThereYet) {
            unlisted = true;
            return Optional.empty();
        } finally {
            // An earlier entry may yet build it, or give it what it needs.
            found = unlisted ? null : found;
        }
    }

    /** After {@link #tests}: whether it may have tests that a machine without its fault would list. */
    public boolean failedToList() {
        return unlisted;
    }

    /** Narrows it to the tests whose whole names pass, as far as its harness can. */
    public void choose(Predicate<String> test) {
        chosen = chosen == null ? test : chosen.and(test);
    }

    @Override
    public Round begin() {
        return new Round() {
            private boolean begun;
            private volatile @Nullable SplitRound split;

            @Override
            public Optional<Consumer<Job>> next(int waiting) {
                if (!begun) {
                    begun = true;
                    return Optional.of(job -> attempt(job, own -> split = open(own, Set.of(), wantsSplit(waiting))));
                }
                return Optional.ofNullable(split)
                        .flatMap(round -> round.next(waiting > 0))
                        .map(piece -> job -> attempt(job, piece));
            }

            @Override
            public RoundResult result() {
                return close();
            }
        };
    }

    @Override
    public void leaveOut(String reason) {
        CommandEntry.Obstacle obstacle = entry.obstacle();
        if (obstacle == null) {
            ledger.give(Status.NOT_RUN, reason, null);
        } else {
            ledger.give(obstacle.status(), obstacle.reason(), null);
        }
        close();
    }

    @Override
    public boolean selects(Job job, Collection<String> tests) {
        EntryProgram program = found;
        return program != null
                && entry.reading() == CommandEntry.Reading.HARNESS
                && !tests.contains(name())
                && ProcessSlots.guard(name(), () -> program.driver().selects(job, ownNames(tests)));
    }

    @Override
    public RoundResult again(Job job, Collection<String> tests, Set<String> retried) {
        ledger.retryItself(retried.contains(name()));
        Set<String> ownRetried = retried.stream().map(ledger::ownName).collect(toSet());
        attempt(job, own -> {
            if (selects(own, tests)) {
                program().driver().again(own, ownNames(tests), ownRetried);
                return;
            }
            open(own, ownRetried, false);
            if (found != null) {
                found.driver().makeUpForARound();
            }
        });
        if (tests.contains(name())
                && !ledger.hasOwnVerdict()
                && !context.slots().isCancelled()) {
            ledger.give(Status.PASS, null, null);
        }
        return close();
    }

    @Override
    public boolean isComplete() {
        return found == null || found.driver().isComplete();
    }

    /** Empty if its program never started. */
    public Optional<Rehearsal> rehearsal(String test) {
        return Optional.ofNullable(found)
                .map(started -> new ProgramRehearsal(
                        entry,
                        started.program(),
                        started.driver().format(),
                        ledger.ownName(test),
                        other -> isChosen(other) && !context.expectations().skips(ledger.wholeName(other)),
                        context.slots()::isCancelled));
    }

    /** Runs the entry, or returns the round in which jobs will share it. */
    private @Nullable SplitRound open(Job job, Set<String> retried, boolean large)
            throws IOException, InterruptedException {
        if (isKeptFromStarting()) {
            return null;
        }
        EntryProgram program = program();
        ProgramDriver driver = program.driver();
        if (isOneTest()) {
            ledger.emit(new TestStarted(EntryLedger.ITSELF, null, 1));
            program.start(job, driver.whole(), Set.of(), false);
            return null;
        }
        boolean split = large && program.maySplit();
        boolean listed = split || chosen != null || context.expectations().hasSkips();
        Suite suite = listed ? program.list(job).orElse(null) : null;
        if (suite == null) {
            driver.runWhole(job, retried);
            return null;
        }
        List<String> tests = driver.leaveOutSkipped(
                suite.tests().stream().filter(this::isChosen).toList());
        boolean all = tests.size() == suite.tests().size();
        if (split && tests.size() > 1) {
            Batches batches = new Batches(
                    tests,
                    test -> context.durations().get(ledger.wholeName(test)),
                    context.jobs(),
                    program.listingNs());
            return new SplitRound(program, suite, batches, all);
        }
        if (all) {
            driver.runWhole(job, retried);
        } else {
            driver.work(job, suite, new OwedExecutions(tests, suite.times()), retried, false);
        }
        return null;
    }

    /** If so, it has got its verdict. */
    private boolean isKeptFromStarting() {
        CommandEntry.Obstacle obstacle = entry.obstacle();
        Optional<Path> missing = entry.requiredFiles().stream()
                .filter(file -> !Files.exists(file))
                .findFirst();
        if (obstacle != null) {
            ledger.give(obstacle.status(), obstacle.reason(), null);
        } else if (context.expectations().skips(name())) {
            ledger.give(Status.SKIP, null, null);
        } else if (missing.isPresent()) {
            ledger.give(Status.FAIL, "it needs the file " + missing.get() + ", which does not exist", null);
        }
        return ledger.hasOwnVerdict();
    }

    /** Each batch would get the whole of an entry's own time-out. */
    private boolean wantsSplit(int waiting) {
        boolean large = expected == null ? waiting <= MOST_LISTED_BLIND : expected.compareTo(WORTH_SPLITTING) >= 0;
        return large
                && context.jobs() > 1
                && entry.reading() == CommandEntry.Reading.HARNESS
                && (entry.timeout() == null || entry.timeout().isZero())
                && Round.mayBeShared(ordering());
    }

    /** A program that cannot be started fails its entry, and nothing else. */
    private void attempt(Job job, SplitRound.Piece piece) {
        try {
            ProcessSlots.guard(name(), () -> {
                piece.run(job);
                return true;
            });
        } catch (InputException e) {
            ledger.give(Status.FAIL, e.getMessage(), null);
        }
    }

    private EntryProgram program() {
        if (found == null) {
            found = new EntryProgram(entry, context, ledger);
        }
        return found;
    }

    private RoundResult close() {
        return ledger.close(!context.slots().isCancelled());
    }

    private boolean isChosen(String test) {
        return chosen == null || chosen.test(ledger.wholeName(test));
    }

    private boolean isOneTest() {
        return EntryAttempt.isOneTest(entry.reading());
    }

    private List<String> ownNames(Collection<String> tests) {
        return tests.stream().map(ledger::ownName).toList();
    }
}

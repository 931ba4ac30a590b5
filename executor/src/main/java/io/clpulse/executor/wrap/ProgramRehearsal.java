package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Variables;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.ingest.read.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Starts a command's program again for one of its tests, and leaves the user's reports as the run wrote them. */
public final class ProgramRehearsal implements Rehearsal {
    private static final Job JOB = new Job(0, 0);

    private final CommandEntry entry;
    private final Program program;
    private final Optional<Format> format;
    private final String test;
    private final Predicate<String> ran;
    private final RehearsedTest witness = new RehearsedTest();
    private final Map<Boolean, ProcessSlots> slotsByTracing = new HashMap<>();
    private volatile BooleanSupplier stop;
    private @Nullable Suite suite;
    private boolean listed;

    /**
     * The test is named as the program names it, or is {@link EntryLedger#ITSELF}.
     *
     * @param ran false for the tests that the run left out, which may be left out because they hang the machine
     */
    ProgramRehearsal(
            CommandEntry entry,
            Program program,
            Optional<Format> format,
            String test,
            Predicate<String> ran,
            BooleanSupplier cancelled) {
        this.entry = entry;
        this.program = program.withoutReports();
        this.format = format;
        this.test = test;
        this.ran = ran;
        this.stop = cancelled;
    }

    /** For an entry that is one test, and that the run did not start itself. */
    public static Rehearsal of(CommandEntry entry, @Nullable ChosenDevice device) {
        Program program = EntryProgram.find(entry, device);
        return new ProgramRehearsal(entry, program, Optional.empty(), EntryLedger.ITSELF, test -> true, () -> false);
    }

    @Override
    public Map<String, String> environment() {
        return program.foundEnvironment();
    }

    @Override
    public boolean canRunAlone() {
        return listing().filter(known -> known.tests().contains(test)).isPresent();
    }

    @Override
    public Take run(Cast cast, Map<String, String> variables, BooleanSupplier until) {
        stop = until;
        Invocation chosen = choose(cast);
        boolean amongOthers = cast == Cast.IN_COMPANY && !test.equals(EntryLedger.ITSELF);
        EntryContext context =
                new EntryContext(witness, slots(amongOthers), null, 1, null, Expectations.NONE, Map.of());
        EntryLedger ledger = new EntryLedger(entry.name(), null, null, witness);
        EntryProgram started =
                new EntryProgram(entry, program.with(new Variables(variables, Set.of())), context, ledger);
        witness.await(ledger.wholeName(test), entry.name());
        Attempt.Ended ended = ProcessSlots.guard(
                entry.name(),
                () -> sparingResults(() -> started.start(JOB, program.imposing(variables, chosen), Set.of(), false)));
        return witness.take(ended.exit(), amongOthers);
    }

    @Override
    public void close() {
        slotsByTracing.values().forEach(ProcessSlots::close);
    }

    private Invocation choose(Cast cast) {
        Suite known = listing().orElse(null);
        if (known == null) {
            return new Invocation(program.command());
        }
        int place = known.tests().indexOf(test);
        if (place >= 0 && cast == Cast.ALONE) {
            return known.selector().select(List.of(test), 1);
        }
        List<String> company = (place < 0 ? known.tests() : known.tests().subList(0, place + 1))
                .stream().filter(ran).toList();
        boolean fits = !company.isEmpty()
                && new OwedExecutions(company, 1).next(false).tests().size() == company.size();
        return fits ? known.selector().select(company, 1) : new Invocation(program.command());
    }

    private Optional<Suite> listing() {
        if (!listed && !EntryAttempt.isOneTest(entry.reading())) {
            Optional<Harness> harness = format.flatMap(shown -> Harness.of(shown, program));
            suite = ProcessSlots.guard(
                            entry.name(),
                            () -> harness.isPresent() && harness.get().canSelect()
                                    ? Listing.ask(
                                            harness.get(), slots(false).of(JOB).supervisor())
                                    : Optional.<Suite>empty())
                    .orElse(null);
        }
        listed = true;
        return Optional.ofNullable(suite);
    }

    private ProcessSlots slots(boolean traced) {
        return slotsByTracing.computeIfAbsent(
                traced,
                key -> new ProcessSlots(
                        witness, traced, false, OutputStream.nullOutputStream(), () -> stop.getAsBoolean()));
    }

    /** The program cannot be told to write elsewhere, and a pass of ours must not replace the run's failure. */
    private Attempt.Ended sparingResults(ProcessSlots.Step<Attempt.Ended> step)
            throws IOException, InterruptedException {
        Path results = program.results().filter(Files::isRegularFile).orElse(null);
        if (results == null) {
            return step.run();
        }
        Path kept = Files.createTempFile("clpulse-results", null);
        try {
            Files.copy(results, kept, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            try {
                return step.run();
            } finally {
                FileUtils.copyFile(kept.toFile(), results.toFile());
            }
        } finally {
            Files.delete(kept);
        }
    }
}

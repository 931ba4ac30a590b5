package io.clpulse.executor.plan;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.executor.run.Catalog;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.WorkerTests;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.schedule.Precedence;
import io.clpulse.executor.schedule.ScheduledRun;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.schedule.Workload;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.source.ProgramEntry;
import io.clpulse.executor.wrap.ChosenDevice;
import io.clpulse.executor.wrap.EntryContext;
import io.clpulse.executor.wrap.EntryWork;
import io.clpulse.executor.wrap.ProcessSlots;
import io.clpulse.executor.wrap.ProgramRehearsal;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.Ending;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Turns a plan into the works of one run, and keeps what their processes share until that ends. */
final class PlanWorkload implements ScheduledRun, AutoCloseable {
    private final Plan plan;
    private final PlanSettings settings;
    private final PlanRun run;
    private final WorkerTests workerTests;
    private final NavigableMap<String, Duration> durations;
    private final EntryContext context;
    private final Job firstJob;

    PlanWorkload(Plan plan, PlanSettings settings, PlanRun run, WorkerTests workerTests) {
        this.plan = plan;
        this.settings = settings;
        this.run = run;
        this.workerTests = workerTests;
        this.durations = new TreeMap<>(run.durations());
        Device device = run.device();
        this.firstJob = new Job(device == null ? 0 : device.index(), 0);
        ChosenDevice chosen = device != null && run.steered() ? new ChosenDevice(device) : null;
        RunSink sink = new OneDevice(run.target(), chosen);
        this.context = new EntryContext(
                sink,
                new ProcessSlots(sink, settings.traced(), false, settings.echo(), workerTests::isCancelled),
                chosen,
                settings.controls().jobs(),
                settings.timeout(),
                settings.expectations(),
                run.durations());
    }

    Workload workload() {
        NavigableSet<String> done = new TreeSet<>(run.doneTests());
        List<Work> works = new ArrayList<>();
        for (PlanChoice.Part part : parts()) {
            // A fixture must be set up whole, whatever was done before a reboot.
            if (part.work() instanceof EntryWork entry && !isFixture(entry)) {
                if (part.tests() != null) {
                    entry.choose(Set.copyOf(part.tests())::contains);
                }
                String first = done.ceiling(entry.name() + '@');
                if (first != null && entry.owns(first)) {
                    entry.choose(test -> !done.contains(test));
                }
            }
            works.add(part.work());
        }
        run.target().planned(works.stream().map(Work::name).toList());
        return new Workload(firstJob.device(), works, this, run.reruns());
    }

    List<String> tests() {
        List<String> names = new ArrayList<>();
        for (PlanChoice.Part part : parts()) {
            Optional<List<String>> tests = part.work() instanceof EntryWork entry
                    ? Optional.ofNullable(isFixture(entry) ? null : part.tests())
                            .or(() -> entry.tests(firstJob))
                    : Optional.empty();
            names.addAll(tests.orElse(List.of(part.work().name())));
        }
        return names;
    }

    /** What is chosen and not done, with the fixtures that it needs, in the plan's order. */
    private List<PlanChoice.Part> parts() {
        PlanChoice choice = new PlanChoice(plan, settings.filter(), settings.shard());
        List<Work> all = new ArrayList<>();
        Map<Work, PlanChoice.Part> chosen = new LinkedHashMap<>();
        for (int place = 0; place < plan.entries().size(); place++) {
            PlanEntry entry = plan.entries().get(place);
            if (isForThisDevice(entry)) {
                Work work = workOf(place, entry);
                all.add(work);
                if (!run.doneEntries().contains(entry.name()) && !workerTests.isCancelled()) {
                    choice.of(place, work, firstJob, this::emit).ifPresent(part -> chosen.put(work, part));
                }
            }
        }
        Set<Work> needed = new Precedence(all).withFixtures(chosen.keySet());
        return all.stream()
                .filter(needed::contains)
                .map(work -> chosen.getOrDefault(work, new PlanChoice.Part(work, null)))
                .toList();
    }

    private static boolean isFixture(Work work) {
        return !work.ordering().fixtures().setsUp().isEmpty()
                || !work.ordering().fixtures().cleans().isEmpty();
    }

    private boolean isForThisDevice(PlanEntry entry) {
        Device device = run.device();
        return !(entry instanceof CommandEntry command)
                || command.deviceType() == null
                || device == null
                || command.deviceType().equals(device.type());
    }

    private Work workOf(int place, PlanEntry entry) {
        if (entry instanceof CommandEntry command) {
            return new EntryWork(command, context, expected(command.name()));
        }
        ProgramEntry program = (ProgramEntry) entry;
        return workerTests.of(
                new Entry(place, Catalog.FILES, program.test(), program.file()),
                run.device(),
                run.target(),
                durations.get(program.name()));
    }

    /** In a sorted map, an entry's tests lie between its name with an @ and with the next character. */
    private @Nullable Duration expected(String entry) {
        return durations.subMap(entry + '@', entry + (char) ('@' + 1)).values().stream()
                .reduce(Duration::plus)
                .orElse(durations.get(entry));
    }

    @Override
    public void emit(SpecificRecord payload) {
        run.target().emit(payload);
    }

    @Override
    public boolean hasFailed() {
        return run.target().hasFailed();
    }

    /** A worker runs many tests, so a program test is captured in piglit's own tester. */
    @Override
    public Optional<Rehearsal> rehearsal(Work work, String test) {
        if (work instanceof EntryWork entry) {
            return entry.rehearsal(test);
        }
        Device device = run.device();
        return plan.entries().stream()
                .filter(entry -> entry.name().equals(test) && entry instanceof ProgramEntry)
                .findFirst()
                .flatMap(entry -> ((ProgramEntry) entry).inTester())
                .map(command -> ProgramRehearsal.of(command, device == null ? null : new ChosenDevice(device)));
    }

    @Override
    public void started(String work) {
        run.target().started(work);
    }

    @Override
    public void finished(String work) {
        run.target().finished(work);
    }

    @Override
    public void finish(Ending ending) {
        context.slots().finish();
        close();
        run.target().finish(ending);
    }

    @Override
    public void close() {
        context.slots().close();
    }
}

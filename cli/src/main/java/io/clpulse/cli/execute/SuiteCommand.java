package io.clpulse.cli.execute;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.cli.explain.ExplainFlag;
import io.clpulse.cli.explain.Explaining;
import io.clpulse.cli.options.LabelOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.PublishOptions;
import io.clpulse.cli.session.RecordOption;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.cli.suite.DeviceJournal;
import io.clpulse.cli.suite.Journal;
import io.clpulse.cli.suite.JournalIdentity;
import io.clpulse.cli.suite.KnownDurations;
import io.clpulse.cli.suite.SuiteDefinition;
import io.clpulse.cli.suite.SuiteDevices;
import io.clpulse.cli.suite.SuiteRun;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.plan.PlanRun;
import io.clpulse.executor.plan.PlanRunner;
import io.clpulse.executor.plan.PlanSettings;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.Selection;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.SourceSettings;
import io.clpulse.executor.source.Variables;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "suite",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Run a whole suite: a CTS list, a CTest build folder, piglit's profile or a suite file.",
        footer = {"", "Example: clpulse suite opencl_conformance_tests_quick.csv --jobs 4"})
public final class SuiteCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "SOURCE",
            description =
                    "A CTS list (.csv), a CTest build folder, piglit:cl or piglit's folder, or a suite file (.yaml).")
    String source;

    @Mixin
    ChoiceOptions choosing;

    @Mixin
    PaceOptions pacing;

    @Mixin
    ProcessOptions watching;

    @Option(names = "--resume", description = "Go on where the same command was stopped, and judge the whole suite.")
    boolean resume;

    @Option(names = "--build-config", paramLabel = "NAME", description = "CTest's configuration, as for ctest -C.")
    @Nullable
    String buildConfig;

    @Mixin
    LabelOptions labelling;

    @Mixin
    PublishOptions publish;

    @Mixin
    RecordOption record;

    @Mixin
    ExplainFlag explain;

    private final long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Override
    public Integer call() {
        PlanSettings settings = settings(pacing.repeat(), Expectations.NONE);
        Duration budget = pacing.rerunning.budget();
        SuiteDefinition suite = SuiteDefinition.read(
                source, new SourceSettings(System.getenv(), Variables.NONE, settings.timeout() != null, buildConfig));
        Plan plan = suite.plan();
        plan.warnings().forEach(Terminal::warn);
        try (WorkerPool workers = new WorkerPool()) {
            if (choosing.list) {
                list(new PlanRunner(plan, settings, workers), SuiteDevices.forListing(plan, choosing.devices));
                return ExitStatus.OK;
            }
            SuiteDevices devices = SuiteDevices.choose(plan, choosing.devices, workers, pacing.jobs());
            Pattern filter = settings.filter();
            if (filter != null
                    && plan.entries().stream()
                            .noneMatch(entry -> filter.matcher(entry.name()).find())) {
                selected(new PlanRunner(plan, settings, workers), devices);
            }
            Explaining explaining = explain.explaining(settings.timeout(), System.getenv());
            try (RunSession session = publish.openForTests(record, suite.baselines(), suite.flakes(), suite.skips())) {
                int status = carryOut(
                        plan,
                        devices,
                        workers,
                        session,
                        run -> new RerunPolicy(
                                session.advisorOf(run), budget, explaining.inquestOf(session, run, null)));
                explaining.print(publish.isForPeople());
                return status;
            }
        }
    }

    private int carryOut(
            Plan plan,
            SuiteDevices devices,
            WorkerPool workers,
            RunSession session,
            Function<SessionRun, RerunPolicy> reruns) {
        List<RunInfo> facts = devices.facts();
        facts.forEach(run -> describe(run, plan));
        List<SuiteRun> runs = new ArrayList<>();
        try (Journal journal = journal(
                new JournalIdentity(plan, labelling.labels(), facts, pacing.repeat(), session.expectations()))) {
            List<DeviceJournal> journals = IntStream.range(0, facts.size())
                    .mapToObj(index -> new DeviceJournal(journal, index, pacing.repeat(), pacing.rerunning.retries()))
                    .toList();
            int repeat = journals.stream()
                    .mapToInt(device -> device.earlier().repeatsLeft())
                    .max()
                    .orElseThrow();
            PlanRunner runner = new PlanRunner(plan, settings(repeat, session.expectations()), workers);
            session.onCancel(runner::cancel);
            if (pacing.jobs() * facts.size() >= Math.max(2, Runtime.getRuntime().availableProcessors())) {
                session.keepMachineQuiet();
            }
            List<PlanRun> planRuns = new ArrayList<>();
            for (int index = 0; index < facts.size(); index++) {
                if (journal != null) {
                    journal.label(facts.get(index), index, record.isGiven());
                }
                SessionRun run = session.start(labelling.labels(), facts.get(index));
                Lane lane = Lane.of(run.info());
                KnownDurations durations =
                        new KnownDurations(publish.dataFolder(), lane, () -> session.durations(lane));
                Device device = devices.at(index);
                DeviceJournal own = journals.get(index);
                SuiteRun target = new SuiteRun(session, run, own, durations, rerun(device, devices)::of, repeat);
                runs.add(target);
                planRuns.add(new PlanRun(
                        device,
                        devices.steered(),
                        target,
                        reruns.apply(run),
                        durations.all(),
                        own.earlier().doneEntries(),
                        own.earlier().doneTests()));
            }
            int status = run(runner, planRuns, runs, session);
            if (journal != null && runs.stream().allMatch(SuiteRun::hasReachedItsEnd)) {
                journal.discard();
            } else if (journal != null) {
                Terminal.note("To run what is left, repeat the command with --resume.");
            }
            return status;
        }
    }

    private static int run(PlanRunner runner, List<PlanRun> planRuns, List<SuiteRun> runs, RunSession session) {
        try {
            try {
                runner.run(planRuns);
            } finally {
                runs.forEach(SuiteRun::close);
            }
        } catch (EnvironmentException e) {
            return session.concludeAfter(e);
        }
        return session.conclude();
    }

    /** Null if it cannot be written, which under --out is no reason to run no tests. */
    private @Nullable Journal journal(JournalIdentity identity) {
        try {
            return resume
                    ? Journal.resume(publish.dataFolder(), identity)
                    : Journal.begin(publish.dataFolder(), identity);
        } catch (IOException e) {
            Terminal.warn("The suite will not be resumable, since %s cannot be written: %s."
                    .formatted(publish.dataFolder(), Problems.reason(e)));
            return null;
        }
    }

    private void describe(RunInfo facts, Plan plan) {
        String selection = choosing.selection().describe();
        facts.setHarness("suite");
        facts.setSuite(plan.suite());
        facts.setSource(source);
        facts.setSelection(selection.isEmpty() ? null : selection);
        facts.setArguments("");
    }

    private PlanSettings settings(int repeat, Expectations expectations) {
        Selection selection = choosing.selection();
        Duration timeout = watching.timeout();
        Controls controls = new Controls(
                new TestSettings(seed, false, null, Set.of(), Integer.MAX_VALUE),
                requireNonNullElse(timeout, Duration.ofSeconds(ControlOptions.DEFAULT_TIMEOUT_SECONDS)),
                repeat,
                pacing.rerunning.retries(),
                pacing.jobs(),
                false,
                false,
                true);
        return new PlanSettings(
                controls,
                timeout,
                !watching.untraced,
                expectations,
                selection.filter(),
                selection.shard(),
                OutputStream.nullOutputStream());
    }

    /** For a test in a worker. A program's rerun command comes from its harness. */
    private Rerun rerun(@Nullable Device device, SuiteDevices devices) {
        List<String> options = new ArrayList<>(List.of("--seed", String.valueOf(seed)));
        if (watching.timeoutSeconds != null) {
            options.addAll(List.of("--timeout", String.valueOf(watching.timeoutSeconds)));
        }
        if (device != null && devices.steered()) {
            options.addAll(List.of("--device", String.valueOf(device.index())));
        }
        return new Rerun(options);
    }

    private void list(PlanRunner runner, SuiteDevices devices) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        selected(runner, devices).forEach(test -> rows.add(List.of(test)));
        publish.print(new Table(List.of("test"), rows));
    }

    private List<String> selected(PlanRunner runner, SuiteDevices devices) {
        List<String> tests = IntStream.range(0, devices.count())
                .mapToObj(index -> runner.list(devices.at(index), choosing.list ? Terminal::warn : again -> {}))
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (tests.isEmpty()) {
            String selection = choosing.selection().describe();
            throw new InputException(
                    selection.isEmpty()
                            ? "no entry is for this type of device."
                            : "no test is selected by %s. --list without it shows what there is.".formatted(selection));
        }
        return tests;
    }
}

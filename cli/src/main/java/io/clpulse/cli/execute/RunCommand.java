package io.clpulse.cli.execute;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.clpulse.cli.options.LabelOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.session.PublishOptions;
import io.clpulse.cli.session.RecordOption;
import io.clpulse.cli.session.RunSession;
import io.clpulse.cli.session.SessionRun;
import io.clpulse.executor.framework.TestCase.Mode;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import io.clpulse.executor.run.Assignment;
import io.clpulse.executor.run.Catalog;
import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.run.DeviceFacts;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.Runner;
import io.clpulse.executor.run.Selection;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.Table;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Run the built-in suites, or piglit's program tests, on OpenCL devices.")
public final class RunCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "SUITE or PATH",
            description =
                    "smoke, profiling or bench (all three by default), or .cl and .program_test files or folders.")
    List<String> targets = new ArrayList<>();

    @Mixin
    ChoiceOptions choosing;

    @Option(names = "--filter-id", paramLabel = "IDS", description = "Only these ids from --list, as in 1,4-7,12-.")
    @Nullable
    String ids;

    @Option(names = "--mode", paramLabel = "MODE", description = "precommit (the default), nightly or all.")
    Mode mode = Mode.PRECOMMIT;

    @Mixin
    ControlOptions controlling;

    @Mixin
    LabelOptions labelling;

    @Mixin
    PublishOptions publish;

    @Mixin
    RecordOption record;

    @Override
    public Integer call() {
        Selection selection = choosing.selection(mode, ids);
        Controls controls = controlling.controls();
        Duration budget = controlling.pacing.rerunning.budget();
        List<Entry> entries = selection.apply(Catalog.of(targets));
        if (entries.isEmpty()) {
            throw new InputException("no test is selected by %s. 'clpulse run --list --mode all' shows what there is."
                    .formatted(selection.describe().isEmpty() ? "--mode precommit" : selection.describe()));
        }
        if (choosing.list) {
            publish.print(listing(entries));
            return ExitStatus.OK;
        }
        try (WorkerPool workers = new WorkerPool()) {
            workers.prestart(Math.min(controls.jobs(), entries.size()));
            List<Device> present = workers.devices();
            List<Device> devices = DeviceChoice.of(choosing.devices, present);
            try (RunSession session = publish.openForTests(record)) {
                Runner runner = new Runner(workers, controls);
                session.onCancel(runner::cancel);
                if (needsEveryCore(entries, controls)) {
                    session.keepMachineQuiet();
                }
                return carryOut(runner, open(session, devices, present.size() > 1, entries, controls, budget), session);
            }
        }
    }

    /** With no core to spare, storing results as they come only slows the tests, and costs more than one batch. */
    private static boolean needsEveryCore(List<Entry> entries, Controls controls) {
        return controls.jobs() >= Math.max(2, Runtime.getRuntime().availableProcessors())
                || entries.stream().anyMatch(entry -> entry.test().timed());
    }

    private static int carryOut(Runner runner, List<Assignment> assignments, RunSession session) {
        try {
            runner.run(assignments);
        } catch (EnvironmentException e) {
            return session.concludeAfter(e);
        }
        return session.conclude();
    }

    /** A run for each suite on each device. A --suite label makes one suite of all the tests. */
    private List<Assignment> open(
            RunSession session,
            List<Device> devices,
            boolean nameDevice,
            List<Entry> entries,
            Controls controls,
            Duration budget) {
        String label = labelling.labels().getSuite();
        Map<String, List<Entry>> suites = entries.stream()
                .collect(groupingBy(entry -> requireNonNullElse(label, entry.suite()), LinkedHashMap::new, toList()));
        String job = devices.size() * suites.size() > 1
                ? "run-" + UUID.randomUUID().toString().substring(0, 8)
                : null;
        List<Assignment> assignments = new ArrayList<>();
        for (Device device : devices) {
            List<String> options = new ArrayList<>(controlling.forRerun());
            if (nameDevice) {
                options.addAll(List.of("--device", String.valueOf(device.index())));
            }
            suites.forEach((suite, own) -> {
                RunInfo facts = facts(device, suite, own, controls);
                facts.setJob(job);
                SessionRun run = session.start(labelling.labels(), facts);
                SessionTarget target = new SessionTarget(run, session.expectations(), new Rerun(options));
                assignments.add(new Assignment(device, own, target, new RerunPolicy(session.advisorOf(run), budget)));
            });
        }
        return assignments;
    }

    /** Paths choose from the one suite of all files, unless the user's label says that they are a suite. */
    private RunInfo facts(Device device, String suite, List<Entry> entries, Controls controls) {
        boolean labelled = labelling.labels().getSuite() != null;
        boolean ofFiles = !labelled && suite.equals(Catalog.FILES);
        String paths = targets.stream().filter(Catalog::isPath).collect(joining(" "));
        String selection =
                ((ofFiles ? paths + " " : "") + choosing.selection(mode, ids).describe()).strip();
        RunInfo facts = DeviceFacts.of(device);
        facts.setHarness("jocl");
        facts.setSuite(suite);
        facts.setSource(labelled && !targets.isEmpty() ? String.join(" ", targets) : ofFiles ? paths : suite);
        facts.setSelection(selection.isEmpty() ? null : selection);
        facts.setArguments(controlling.arguments());
        facts.setSeed(controls.settings().seed());
        facts.setPlannedTests((long) entries.size() * controls.repeat());
        return facts;
    }

    private static Table listing(List<Entry> entries) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Entry entry : entries) {
            rows.add(List.of(
                    entry.id(),
                    entry.suite(),
                    entry.test().name(),
                    Names.of(entry.test().mode()),
                    Names.of(entry.test().mark())));
        }
        return new Table(List.of("id", "suite", "test", "mode", "status"), rows);
    }
}

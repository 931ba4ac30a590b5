package io.clpulse.cli.setup;

import io.clpulse.cli.process.Installation;
import io.clpulse.executor.capture.CaptureLimits;
import io.clpulse.executor.explain.ExplainSettings;
import io.clpulse.executor.explain.Explainer;
import io.clpulse.executor.explain.Explanation;
import io.clpulse.executor.explain.RedTest;
import io.clpulse.executor.framework.TestSettings;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.Assignment;
import io.clpulse.executor.run.Catalog;
import io.clpulse.executor.run.Controls;
import io.clpulse.executor.run.DeviceFacts;
import io.clpulse.executor.run.Entry;
import io.clpulse.executor.run.RunTarget;
import io.clpulse.executor.run.Runner;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificRecord;

/** Runs the demo's kernels on a real device, one pretend revision at a time. */
record DemoRevisions(
        WorkerPool workers,
        Device device,
        DataFolder folder,
        Publisher publisher,
        CompletableFuture<Void> stop,
        Consumer<String> output) {
    private static final int ITERATIONS = 4;
    private static final int TIMED_PASSES = 6;

    /** Returns the run, which has ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling a runner cannot fail.
    OpenRun run(int revision) throws IOException {
        Path kernels = folder.root().resolve("kernels");
        DemoKernels.checkOut(revision, kernels);
        List<Entry> entries = Catalog.of(List.of(kernels.toString()));
        RunInfo facts = DeviceFacts.of(device);
        facts.setSource("clpulse demo");
        facts.setHarness("jocl");
        facts.setSuite("demo");
        facts.setRevision(name(revision));
        facts.setPosition((long) revision);
        facts.setPlannedTests((long) entries.size() * ITERATIONS);
        OpenRun run = publisher.open(new RunInfo(), facts);
        // A seed each, because the flake needs other random pixels in every iteration.
        for (int iteration = 1; iteration <= ITERATIONS && !stop.isDone(); iteration++) {
            long seed = (long) revision * ITERATIONS + iteration;
            TestSettings settings = new TestSettings(seed, false, TIMED_PASSES, Set.of(), Long.MAX_VALUE);
            Runner runner =
                    new Runner(workers, new Controls(settings, Duration.ofMinutes(1), 1, 0, 1, false, false, true));
            stop.thenRun(runner::cancel);
            runner.run(List.of(new Assignment(
                    device, entries, new Iteration(run, new DemoFallback(run::emit), iteration, seed, folder))));
        }
        if (revision == DemoKernels.BREAKING_REVISION) {
            explainBreak(run, entries);
        }
        run.finish(stop.isDone() ? Ending.INTERRUPTED : Ending.COMPLETED);
        return run;
    }

    static String name(int revision) {
        return "demo-" + revision;
    }

    /** Captures the broken test and replays its launches, as {@code --explain} does for a program. */
    private void explainBreak(OpenRun run, List<Entry> entries) {
        Explainer explainer = new Explainer(
                new ExplainSettings(
                        null,
                        folder.root().resolve("reproducers"),
                        Duration.ofMinutes(2),
                        1,
                        CaptureLimits.DEFAULT,
                        null),
                () -> List.of(new RedTest(DemoKernels.BROKEN_TEST, Status.FAIL, false)),
                run,
                stop::isDone,
                step -> {});
        explainer.choose();
        explainer.hold(test -> entries.stream()
                .filter(entry -> entry.test().name().equals(test))
                .findAny()
                .map(entry -> new DemoRehearsal(device, entry)));
        for (Explanation explanation : explainer.explanations()) {
            output.accept("  Explained: " + explanation.finding().getSummary());
            if (explanation.reproducer() != null) {
                output.accept("  Reproducer: " + explanation.reproducer());
            }
        }
    }

    /** Files what the runner takes for a whole run as one iteration of ours. */
    private record Iteration(OpenRun run, DemoFallback library, int number, long seed, DataFolder folder)
            implements RunTarget {
        @Override
        public void emit(SpecificRecord payload) {
            Schema.Field iteration = payload.getSchema().getField("iteration");
            if (iteration != null) {
                payload.put(iteration.pos(), number);
            }
            library.accept(payload);
        }

        @Override
        public boolean skips(String test) {
            return false;
        }

        @Override
        public String rerun(Entry entry) {
            return ShellWords.join(List.of(
                    Installation.launcher(),
                    "run",
                    "--data=" + folder.root(),
                    "--seed=" + seed,
                    String.valueOf(entry.file())));
        }

        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public void finish(Ending ending) {
            if (ending != Ending.COMPLETED) {
                run.finish(ending);
            }
        }
    }
}

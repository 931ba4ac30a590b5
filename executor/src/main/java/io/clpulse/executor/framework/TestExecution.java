package io.clpulse.executor.framework;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.clpulse.executor.opencl.ApiErrors;
import io.clpulse.executor.opencl.BuildException;
import io.clpulse.executor.opencl.DeviceContext;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.CLException;

/** Runs one test inside a worker. */
public final class TestExecution {
    private final TestCase test;
    private final TestSettings settings;
    private final Consumer<TestProgress> progress;
    private final Recorder recorder;

    public TestExecution(TestCase test, TestSettings settings, Consumer<TestProgress> progress) {
        this.test = test;
        this.settings = settings;
        this.progress = progress;
        this.recorder = new Recorder(progress, settings.instruments());
    }

    /** Runs the subtests from this index on, until they end or the driver can no longer be trusted. */
    public void run(Supplier<DeviceContext> context, int firstSubtest) {
        TestOutcome result = attempt(() -> runSubtests(context.get(), firstSubtest));
        progress.accept(new TestProgress.Stopped(result, recorder.isWorkerSpent()));
    }

    private TestOutcome runSubtests(DeviceContext context, int first) {
        try (Workbench shared = workbench(context, -1)) {
            List<Subtest> subtests = test.body().prepare(shared);
            progress.accept(new TestProgress.Prepared(distinctNames(subtests)));
            for (int index = first; index < subtests.size() && !recorder.isDriverSuspect(); index++) {
                Subtest subtest = subtests.get(index);
                progress.accept(new TestProgress.SubtestStarted(index, subtest.location()));
                long startNs = System.nanoTime();
                Workbench bench = workbench(context, index);
                TestOutcome result = attempt(() -> runPasses(subtest, bench));
                progress.accept(new TestProgress.SubtestEnded(result, System.nanoTime() - startNs));
            }
            return TestOutcome.PASS;
        }
    }

    /** The result is that of the first pass to fail, else of a lenient pass, else of the last. */
    private TestOutcome runPasses(Subtest subtest, Workbench bench) {
        try (bench) {
            recorder.startSetUp();
            Subtest.Pass pass = subtest.setUp().apply(bench);
            int passes = requireNonNullElse(settings.passes(), test.passes());
            TestOutcome result = TestOutcome.PASS;
            for (int done = 0; done < passes && result.passed(); done++) {
                TestOutcome next = recorder.timePass(pass, done == 0 && passes > 1);
                if (result.kind() == TestOutcome.Kind.PASS || !next.passed()) {
                    result = next;
                }
            }
            recorder.allocated(bench.create());
            return result;
        }
    }

    private TestOutcome attempt(Supplier<TestOutcome> step) {
        try {
            return step.get();
        } catch (Abort e) {
            return e.result();
        } catch (BuildException e) {
            return TestOutcome.of(TestOutcome.Kind.FAIL, requireNonNull(e.getMessage()));
        } catch (CLException e) {
            String call = ApiErrors.call(e);
            // A command that fails on the device is no call, and its launch has the code.
            if (call.startsWith("cl")) {
                progress.accept(new TestProgress.Refused(call, e.getStatus()));
            }
            if (e.getStatus() == CL.CL_OUT_OF_RESOURCES || e.getStatus() == CL.CL_OUT_OF_HOST_MEMORY) {
                recorder.suspectDriver();
            }
            return TestOutcome.of(TestOutcome.Kind.FAIL, ApiErrors.describe(e));
        } catch (RuntimeException | OutOfMemoryError e) {
            recorder.suspectDriver();
            return TestOutcome.of(TestOutcome.Kind.BROKEN, "the test could not be carried out: " + e);
        }
    }

    private Workbench workbench(DeviceContext context, int subtest) {
        long seed = settings.seed() ^ (((long) test.name().hashCode() << Integer.SIZE) + subtest);
        return new Workbench(context, recorder, seed, settings.strict());
    }

    /** Two subtests under one name would look like one that is flaky, so later ones are numbered. */
    private static List<String> distinctNames(List<Subtest> subtests) {
        Map<String, Integer> uses = new HashMap<>();
        Set<String> names = new LinkedHashSet<>();
        for (Subtest subtest : subtests) {
            String name;
            do {
                int use = uses.merge(subtest.name(), 1, Integer::sum);
                name = use == 1 ? subtest.name() : subtest.name() + " (" + use + ")";
            } while (!names.add(name));
        }
        return List.copyOf(names);
    }
}

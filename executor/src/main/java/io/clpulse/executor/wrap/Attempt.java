package io.clpulse.executor.wrap;

import static java.util.stream.Collectors.joining;

import io.clpulse.executor.trace.CrashScene;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.text.OutputTail;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One process of a run: keeps its clock, and holds what it printed against how it ended. */
final class Attempt implements ProcessSupervisor.Observer {
    /** How long launches wait for the output to show a harness, before they go to the program as a whole. */
    private static final long RECOGNITION_NS = Duration.ofSeconds(5).toNanos();

    /** A longer write means that our own output is blocked, as under a pager, which is not the test's fault. */
    private static final long BLOCKED_NS = Duration.ofMillis(250).toNanos();

    private static final int TAIL_BYTES = 16 * 1024;
    private static final int MAX_KERNELS_NAMED = 3;

    private final ExecContext context;
    private final OutputMerger reading;
    private final OutputTail tail = new OutputTail(TAIL_BYTES);
    private final long startNs = System.nanoTime();
    private long stepStartNs = startNs;
    private long toFirstTestNs = -1;
    private long blockedNs;
    private CrashScene scene = CrashScene.UNKNOWN;

    /**
     * What a process did.
     *
     * @param complete no test can be missing
     * @param died a signal or the timeout ended it
     * @param executions the number of verdicts, by test
     */
    record Result(
            Optional<Format> format,
            boolean complete,
            boolean died,
            boolean diedOutsideTests,
            Map<String, Integer> executions,
            Set<String> passed,
            Set<String> failed) {}

    /**
     * A process that has ended.
     *
     * @param asOneTest its verdict if it had shown no harness, which nobody has been given
     */
    record Ended(Result result, Exit exit, Verdict asOneTest, long toFirstTestNs) {
        /** The same, with no test owed. */
        Ended completed() {
            Result whole = new Result(
                    result.format(), true, false, false, result.executions(), result.passed(), result.failed());
            return new Ended(whole, exit, asOneTest, toFirstTestNs);
        }
    }

    private Attempt(ExecContext context, Set<String> retried) {
        this.context = context;
        this.reading = new OutputMerger(
                context.program(),
                context.merger(),
                context.trace(),
                retried,
                context.supervisor().outputTaken());
    }

    static Ended run(Invocation invocation, Set<String> retried, ExecContext context)
            throws IOException, InterruptedException {
        Attempt attempt = new Attempt(context, retried);
        ProcessBuilder builder = attempt.reading.prepare(invocation);
        context.trace().addTo(builder.environment());
        return attempt.conclude(context.supervisor().run(builder, attempt));
    }

    @Override
    public void output(byte[] bytes, int length) throws IOException {
        long steps = reading.steps();
        reading.accept(bytes, length, this::show);
        if (reading.steps() != steps) {
            stepStartNs = System.nanoTime();
            toFirstTestNs = toFirstTestNs < 0 ? stepStartNs - startNs : toFirstTestNs;
        }
    }

    private void show(byte[] bytes, int length) throws IOException {
        long beforeNs = System.nanoTime();
        context.transcript().write(bytes, length);
        long writeNs = System.nanoTime() - beforeNs;
        if (writeNs > BLOCKED_NS) {
            stepStartNs += writeNs;
            blockedNs += writeNs;
        }
        tail.append(bytes, length);
    }

    @Override
    public void tick() {
        long nowNs = System.nanoTime();
        context.transcript().tick(nowNs);
        boolean recognised = reading.format().isPresent() || nowNs - startNs > RECOGNITION_NS;
        boolean bursting = context.trace().isBursting(nowNs);
        context.trace().makeRoom();
        if ((recognised && !bursting) || context.trace().isFillingUp()) {
            reading.catchUp();
        }
    }

    @Override
    public @Nullable Duration overrun() {
        Duration limit = context.timeout();
        long sinceNs = context.timedWhole() ? startNs + blockedNs : stepStartNs;
        return limit != null && System.nanoTime() - sinceNs > limit.toNanos() ? limit : null;
    }

    private Ended conclude(Exit exit) throws IOException {
        long endNs = System.nanoTime();
        boolean completed = reading.finish() == Ending.COMPLETED;
        String inFlight = describe(reading.endTrace());
        if (!(exit instanceof Exit.Cancelled)) {
            scene = context.trace().sceneOfEnd(exit::followsFrom);
        }
        Verdict asOneTest = asOneTest(exit, inFlight, endNs);
        asOneTest.setOutput(PlainProgram.excerpt(tail.text()));
        return new Ended(settle(exit, completed, inFlight, endNs), exit, asOneTest, Math.max(0, toFirstTestNs));
    }

    private Verdict asOneTest(Exit exit, String inFlight, long endNs) {
        Verdict verdict = PlainProgram.verdict(context.program(), exit, inFlight, tail.text(), endNs - startNs);
        return Statuses.isFailure(verdict.getStatus()) ? scene.addTo(verdict) : verdict;
    }

    private Result settle(Exit exit, boolean completed, String inFlight, long endNs) throws IOException {
        boolean died = !(exit instanceof Exit.Returned);
        String fate = "the program " + exit.describe();
        // 127 is the dynamic linker's status for a missing library.
        if (died || exit.equals(new Exit.Returned(127))) {
            context.trace().noteDeath(exit.describe());
        }
        if (reading.format().isEmpty()) {
            reading.record(asOneTest(exit, inFlight, endNs));
            return reading.result(true, false, died);
        }
        boolean inTest = reading.endTestsInFlight(verdict -> {
            scene.addTo(verdict);
            // A shell may have reported the crash, and gone on.
            if (verdict.getStatus() == Status.CRASH && exit instanceof Exit.Returned) {
                verdict.setMessage(verdict.getMessage() + inFlight);
                return;
            }
            verdict.setStatus(exit.interruptedTest());
            verdict.setMessage(fate + " during this test" + inFlight);
            verdict.setDurationNs(verdict.getSubtest() == null ? Math.max(0, endNs - stepStartNs) : null);
        });
        boolean told = reading.settleHearsay(believesWords(exit, inTest));
        if (!inTest && !told && !(exit instanceof Exit.Cancelled)) {
            explain(exit, completed, inFlight);
        }
        return reading.result((completed && !died) || isOnePiglitTest(inTest), !inTest && !completed, died);
    }

    /**
     * A signal outside tests is a failure already, and after status 0 the words were about some child. But a script's
     * status says nothing of the programs that it ran.
     */
    private boolean believesWords(Exit exit, boolean inTest) throws IOException {
        return exit instanceof Exit.Returned returned
                ? returned.status() != 0 || context.program().isScript()
                : inTest;
    }

    private void explain(Exit exit, boolean completed, String inFlight) {
        String fate = "the program " + exit.describe();
        if (!(exit instanceof Exit.Returned returned)) {
            fail(fate + " outside any test" + inFlight);
        } else if (returned.status() != 0 && !(completed && reading.reportedFailure())) {
            fail(fate + (completed ? ", though no test failed" : " outside any test"));
        } else if (!completed) {
            context.merger().notice(Severity.INCOMPLETE, fate + " before the end of its tests");
        }
    }

    private void fail(String message) {
        context.merger().emit(scene.addTo(Payloads.notice(Severity.FAILURE, message)));
    }

    private boolean isOnePiglitTest(boolean inTest) {
        return inTest
                && reading.format().equals(Optional.of(Format.PIGLIT))
                && context.program().name().startsWith("cl-");
    }

    /** Kernels say more than the transfers queued behind them. */
    private static String describe(List<Launch> inFlight) {
        boolean kernels = inFlight.stream().anyMatch(launch -> launch.getKernel() != null);
        String names = inFlight.stream()
                .map(launch -> kernels ? launch.getKernel() : launch.getCommand())
                .filter(Objects::nonNull)
                .distinct()
                .limit(MAX_KERNELS_NAMED)
                .collect(joining(", "));
        return names.isEmpty() ? "" : "; in flight: " + (kernels ? "kernel " : "") + names;
    }
}

package io.clpulse.executor.run;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.opencl.BuildStep;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.ProgramBuild;
import org.jspecify.annotations.Nullable;

/** Turns the builds of one execution of a test into events. */
final class WorkerBuilds {
    private static final String CALL = "clBuildProgram";
    private static final int MAX_LOG_CHARACTERS = 1 << 20;

    private final RunTarget run;
    private final EvidenceWriter evidence;
    private final String test;
    private final int iteration;
    private @Nullable ProgramBuild open;

    WorkerBuilds(RunTarget run, EvidenceWriter evidence, String test, int iteration) {
        this.run = run;
        this.evidence = evidence;
        this.test = test;
        this.iteration = iteration;
    }

    void take(BuildStep step, @Nullable String subtest) {
        if (step instanceof BuildStep.Begun begun) {
            ProgramBuild build = Payloads.build(test, subtest, iteration, begun.id(), begun.form(), CALL);
            build.setSourceHash(store(begun.source()));
            build.setOptionsHash(store(begun.options()));
            open = build;
        } else if (step instanceof BuildStep.Ended ended) {
            ProgramBuild build = requireNonNull(open);
            open = null;
            String log = ended.log();
            build.setLogHash(
                    log.isBlank() ? null : store(log.substring(0, Math.min(log.length(), MAX_LOG_CHARACTERS))));
            build.setKernels(ended.kernels());
            build.setError(ended.error());
            run.emit(build);
            if (ended.error() != null) {
                run.emit(Payloads.apiError(test, subtest, iteration, CALL, ended.error(), 1));
            }
        }
    }

    /** For a worker that has died. Returns the call that was in progress, if it was building. */
    @Nullable
    String abandon() {
        if (open == null) {
            return null;
        }
        open.setInFlight(true);
        run.emit(open);
        open = null;
        return CALL;
    }

    private @Nullable String store(String text) {
        return text.isEmpty() ? null : evidence.write(text);
    }
}

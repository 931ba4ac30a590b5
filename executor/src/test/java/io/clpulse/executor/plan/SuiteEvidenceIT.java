package io.clpulse.executor.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.Variables;
import io.clpulse.executor.wrap.Exec;
import io.clpulse.executor.wrap.Samples;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.ProgramBuild;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SuiteEvidenceIT {
    private final Planned plan = new Planned();

    @AfterEach
    void stopWorkers() {
        plan.workers.close();
    }

    @Test
    void evidenceIsFiledUnderItsEntryTestAndExecution() {
        plan.traced = true;
        plan.jobs = 2;
        plan.retries = 1;
        Exec.Run run = plan.run(
                entry(
                        "Refused",
                        "clEnqueueNDRangeKernel",
                        "fill",
                        "-5",
                        Samples.googleTest(),
                        "--gtest_filter=*.First"),
                entry("Plain", "clBuildProgram", "", "-11", Samples.evidence(), "nothing"),
                entry("Early", "clBuildProgram", "", "crash", Samples.googleTest(), "--gtest_filter=*.First"));

        assertThat(run.sink().all(ApiError.class))
                .extracting("test", "iteration", "apiCall")
                .containsExactlyInAnyOrder(
                        tuple("Refused@Trouble.First", 1, "clEnqueueNDRangeKernel"),
                        tuple("Refused@Trouble.First", 2, "clEnqueueNDRangeKernel"),
                        tuple("Plain", 1, "clBuildProgram"),
                        tuple("Plain", 2, "clBuildProgram"));
        assertThat(run.sink().all(ProgramBuild.class))
                .filteredOn(build -> build.getError() != null)
                .extracting("test", "iteration")
                .containsExactly(tuple("Plain", 1), tuple("Plain", 2));
        assertThat(run.verdict("Early").getApiCall()).isEqualTo("clBuildProgram");
        assertThat(run.verdict("Early").getStack()).contains("go_wrong");
        assertThat(run.sink().all(EvidenceChunk.class))
                .extracting(EvidenceChunk::getHash)
                .containsOnlyOnce(run.sink().all(ProgramBuild.class).get(0).getSourceHash());
    }

    private static CommandEntry entry(String name, String call, String target, String fault, String... command) {
        Map<String, String> variables = Map.of(
                "OPENCL_LAYERS", Samples.faultyDriver(), "FAULT_AT", call, "FAULT_ON", target, "FAULT_DOES", fault);
        return new CommandEntry(
                name,
                List.of(command),
                Path.of("").toAbsolutePath(),
                new Variables(variables, Set.of()),
                null,
                null,
                Ordering.FREE,
                CommandEntry.Reading.HARNESS,
                null,
                null,
                List.of());
    }
}

package io.clpulse.executor.trace;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.executor.wrap.Exec;
import io.clpulse.executor.wrap.Samples;
import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Measurement;
import io.clpulse.schemas.avro.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayerIT {
    @Test
    void aLaunchHasItsKernelSizesAndFourStampsAndTheRunItsDevice() throws InterruptedException {
        Exec.Run run = passing("one");

        assertThat(run.launches()).singleElement().satisfies(launch -> {
            assertThat(launch)
                    .extracting("test", "command", "kernel", "globalSize", "localSize", "error", "inFlight")
                    .containsExactly("layer_sample", "ndrange_kernel", "fill", "9", "1", null, false);
            assertThat(List.of(0L, launch.getQueuedNs(), launch.getSubmitNs(), launch.getStartNs(), launch.getEndNs()))
                    .isSorted();
        });
        assertThat(run.sink().all(Measurement.class)).singleElement().satisfies(build -> {
            assertThat(build.getName()).isEqualTo("build_time");
            assertThat(build.getValue()).isPositive();
        });
        assertThat(run.sink().info().getPlatform()).isEqualTo("Portable Computing Language");
        assertThat(run.sink().info().getDevice()).isNotBlank();
        assertThat(run.sink().info().getProperties())
                .containsEntry("trace", "on")
                .containsEntry("trace_dropped", "0");
        assertThat(run.notices()).isEmpty();
    }

    @Test
    void transfersHaveTheirCommandAndBytes() throws InterruptedException {
        assertThat(passing("transfers").launches())
                .allMatch(launch -> launch.getEndNs() != null && launch.getKernel() == null)
                .extracting(Launch::getCommand, Launch::getSizeBytes)
                .containsExactly(
                        tuple("write_buffer", 400L),
                        tuple("fill_buffer", 40L),
                        tuple("copy_buffer", 80L),
                        tuple("map_buffer", 44L),
                        tuple("unmap_mem_object", null),
                        tuple("copy_buffer_to_image", 32L),
                        tuple("read_image", 32L));
    }

    @Test
    void aRejectedLaunchHasItsErrorAndNoStamps() throws InterruptedException {
        assertThat(passing("rejected").launches())
                .extracting("kernel", "globalSize", "localSize", "error", "endNs")
                .containsExactly(tuple("fill", "8x6", "1048576x2", -54, null), tuple("spin", "8", null, -52, null));
    }

    @Test
    void threadsOnSharedAndOwnQueuesLoseNoLaunch() throws InterruptedException {
        List<Launch> launches = passing("threads").launches();

        assertThat(launches).allMatch(launch -> launch.getEndNs() != null);
        assertThat(launches.stream().collect(groupingBy(Launch::getGlobalSize, counting())))
                .isEqualTo(Map.of("1", 2000L, "2", 2000L, "3", 2000L, "4", 2000L));
    }

    @Test
    void childProcessesAreTracedAndAForkDoublesNothing() throws InterruptedException {
        assertThat(passing("children").launches())
                .allMatch(launch -> launch.getEndNs() != null)
                .extracting(Launch::getGlobalSize)
                .containsExactly("1", "9", "9", "2");
    }

    @Test
    void theProgramCannotTellThatItIsTraced() throws InterruptedException {
        Exec.Run untraced = new Exec().untraced().run(Samples.layer(), "unchanged");
        Exec.Run traced = passing("unchanged");

        assertThat(untraced.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(traced.output())
                .endsWith(untraced.output().substring(untraced.output().indexOf("references")));
        assertThat(traced.launches()).anyMatch(launch -> traced.output().contains("end " + launch.getEndNs()));
        assertThat(untraced.launches()).isEmpty();
        assertThat(untraced.sink().info().getProperties()).containsEntry("trace", "turned off by --no-trace");
    }

    @Test
    void aKilledProgramLeavesWhatFinishedAndWhatWasInFlight() throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.layer(), "killed");

        assertThat(run.launches())
                .extracting(Launch::getKernel, Launch::getInFlight, launch -> launch.getEndNs() != null)
                .containsExactly(tuple("fill", false, true), tuple("spin", true, false));
        assertThat(run.verdict("layer_sample").getMessage())
                .isEqualTo("the program was ended by SIGKILL; in flight: kernel spin");
    }

    @Test
    void moreRecordsThanTheRingHoldsAllArrive() throws InterruptedException {
        Exec.Run run = passing("flood");

        assertThat(run.launches().stream()
                        .filter(launch -> !launch.getInFlight())
                        .count())
                .isEqualTo(400_000);
        assertThat(run.notices()).isEmpty();
    }

    @Test
    void aReaderThatStopsCostsRecordsWhichAreCounted(@TempDir Path folder) throws IOException, InterruptedException {
        CollectingSink sink = new CollectingSink();
        Trace trace = Trace.open(folder, folder.resolve("no-pipe"), sink, new EvidenceWriter(sink));
        ProcessBuilder builder = new ProcessBuilder(Samples.layer(), "flood");
        trace.addTo(builder.environment());

        assertThat(builder.start().waitFor()).isZero();
        trace.drainAll(LaunchOwner.NONE);
        Trace.report(List.of(trace), sink);

        long dropped = Long.parseLong(sink.info().getProperties().get("trace_dropped"));
        assertThat(dropped).isPositive();
        // Each launch is rejected, so it also has the record of a failed call.
        long failedCalls = sink.all(ApiError.class).get(0).getCount();
        assertThat(sink.all(Launch.class).size() + failedCalls + dropped).isBetween(800_000L, 800_001L);
    }

    @Test
    void aLoaderThatIgnoresLayersGivesTheRemedyAndNotZeroLaunches() throws InterruptedException {
        Exec.Run run = new Exec().run("env", "-u", "OPENCL_LAYERS", Samples.layer());

        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(run.sink().info().getProperties().get("trace")).contains("did not load", "ocl-icd 2.3");
    }

    @Test
    void aProgramThatDiesBeforeItLoadsOpenClIsSaidToHaveDied() throws InterruptedException {
        Exec.Run run = new Exec().run("sh", "-c", "kill -SEGV $$");

        assertThat(run.sink().info().getProperties())
                .containsEntry("trace", "the program was ended by SIGSEGV before it loaded the OpenCL layer");
    }

    @Test
    void aRunIsTracedIfAnyProcessOfAnyOfItsTracesWas(@TempDir Path first, @TempDir Path second)
            throws IOException, InterruptedException {
        CollectingSink sink = new CollectingSink();
        Trace used = Trace.open(first, first.resolve("no-pipe"), sink, new EvidenceWriter(sink));
        Trace unused = Trace.open(second, second.resolve("no-pipe"), sink, new EvidenceWriter(sink));

        assertThat(loads(used, Samples.layer())).isTrue();
        assertThat(loads(used, "true")).isFalse();
        assertThat(loads(unused, "true")).isFalse();
        Trace.report(List.of(used, unused), sink);

        assertThat(sink.info().getProperties()).containsEntry("trace", "on").containsKey("extensions");
    }

    @Test
    void aTracedRunHasTheDevicePropertiesThatAWorkerReads() throws InterruptedException {
        Map<String, String> read = new HashMap<>(WorkerPool.listDevices().get(0).properties());
        // PoCL derives these from the memory that is free.
        read.keySet().removeAll(List.of("global_memory_bytes", "max_allocation_bytes"));

        assertThat(read.get("extensions")).contains("cl_khr_fp64");
        assertThat(read.get("max_work_item_sizes")).matches("\\d+x\\d+x\\d+");
        assertThat(passing("one").sink().info().getProperties()).containsAllEntriesOf(read);
    }

    @Test
    void aCommandBufferGivesItsKernelsWhichShareItsFateButNotItsStamps() throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.layer(), "command-buffer");

        assertThat(run.launches())
                .extracting("test", "command", "kernel", "globalSize", "inFlight")
                .containsExactly(
                        tuple("layer_sample", "command_buffer", null, null, false),
                        tuple("layer_sample", "ndrange_kernel", "fill", "2", false),
                        tuple("layer_sample", "ndrange_kernel", "fill", "3", false),
                        tuple("layer_sample", "command_buffer", null, null, true),
                        tuple("layer_sample", "ndrange_kernel", "stray", "1", true));
        assertThat(run.launches()).filteredOn("kernel", "fill").allMatch(launch -> launch.getEndNs() == null);
        assertThat(run.verdict("layer_sample").getMessage()).endsWith("in flight: kernel stray");
        assertThat(run.notices()).isEmpty();
    }

    private static boolean loads(Trace trace, String program) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(program);
        trace.addTo(builder.environment());
        assertThat(builder.start().waitFor()).isZero();
        trace.drainAll(LaunchOwner.NONE);
        return trace.isLoaded();
    }

    private static Exec.Run passing(String way) throws InterruptedException {
        Exec.Run run = new Exec().run(Samples.layer(), way);
        assertThat(run.outcome()).as(run.output()).isEqualTo(Outcome.PASSED);
        return run;
    }
}

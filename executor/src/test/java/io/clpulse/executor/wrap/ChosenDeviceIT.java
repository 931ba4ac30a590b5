package io.clpulse.executor.wrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChosenDeviceIT {
    private static final Map<String, String> TWO_DEVICES = Map.of("POCL_DEVICES", "basic pthread");
    private static final ChosenDevice SECOND = second();

    @TempDir
    Path folder;

    @Test
    void piglitUsesItWhateverItsCommandSaidAndSoDoesItsRerun() throws Exception {
        Program program = program(
                "env",
                "PIGLIT_CL_DEVICE=basic",
                OtherHarnessesIT.piglit("bin/cl-program-tester"),
                "-device",
                "basic",
                OtherHarnessesIT.piglit("tests/cl/program/execute/get-work-dim.cl"));

        Exec.Run run = run(program);

        assertThat(run.sink().info().getDevice()).isEqualTo(SECOND.device().name());
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
        assertThat(program.rerun()).doesNotContain("CLBLAST");
        assertThat(Shell.run(program.rerun()))
                .containsOnlyOnce("Device: ")
                .contains("Device: " + SECOND.device().name());
    }

    @Test
    void pyOpenClUsesIt() throws Exception {
        Exec.Run run = run(program(
                "/usr/bin/python3", "-c", "import pyopencl as cl; cl.CommandQueue(cl.create_some_context(False))"));

        assertThat(run.sink().info().getDevice()).isEqualTo(SECOND.device().name());
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aProgramThatUsesAnotherIsFiledUnderThatOneAndDoesNotPass() throws Exception {
        Exec.Run run = run(program(Samples.googleTest(), "--gtest_filter=Trouble.First"));

        assertThat(run.sink().info().getDevice()).startsWith("basic");
        assertThat(run.notices()).singleElement().asString().contains("not the chosen");
        assertThat(run.outcome()).isEqualTo(Outcome.INCOMPLETE);
    }

    @Test
    void aProgramThatUsesEveryDevicePassesWithAWarning() throws Exception {
        Exec.Run run = run(program(OtherHarnessesIT.piglit("bin/cl-api-create-buffer")));

        assertThat(run.notices()).anyMatch(notice -> notice.contains("beside the chosen"));
        assertThat(run.outcome()).isEqualTo(Outcome.PASSED);
    }

    @Test
    void aCtsProgramsTailAndVariablesBothNameIt() {
        Program program = program(Samples.cts(), "other", "pid7", "id0", "gpu", "-t", "2");
        String platform = String.valueOf(SECOND.device().place().platform());

        assertThat(program.arguments()).containsExactly("other", "pid" + platform, "id1", "cpu", "-t", "2");
        assertThat(program.environment())
                .containsEntry("CL_PLATFORM_INDEX", platform)
                .containsEntry("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU")
                .containsEntry("CL_DEVICE_INDEX", "1");
    }

    private Program program(String... command) {
        return Samples.entry("entry", folder, TWO_DEVICES, command).on(SECOND);
    }

    private static Exec.Run run(Program program) throws InterruptedException {
        return new Exec().run(program, sink -> SECOND.watch(sink, false));
    }

    private static ChosenDevice second() {
        try (WorkerPool workers = new WorkerPool(TWO_DEVICES)) {
            List<Device> devices = workers.devices().stream()
                    .filter(device -> !device.name().startsWith("basic"))
                    .toList();
            return new ChosenDevice(
                    DeviceChoice.of(List.of("Portable"), devices).get(0));
        }
    }
}

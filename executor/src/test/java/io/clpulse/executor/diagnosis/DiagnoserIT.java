package io.clpulse.executor.diagnosis;

import static io.clpulse.executor.diagnosis.Scene.floats;
import static io.clpulse.executor.diagnosis.Scene.ints;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedStep.Stage;
import io.clpulse.executor.diagnosis.Diagnosis.Kind;
import io.clpulse.executor.diagnosis.Inquiry.TestEnd;
import io.clpulse.executor.replay.ReplayTarget;
import io.clpulse.executor.wrap.Samples;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class DiagnoserIT {
    private static final String POCL = "Portable Computing Language";
    private static final ReplayTarget HEALTHY = new ReplayTarget(POCL, Map.of("OPENCL_LAYERS", ""));
    private static final String LAUNCH = "clEnqueueNDRangeKernel";
    private static final String TWO_KERNELS =
            "kernel void one(void) {}\nkernel void two(global int *p) {\n*p = FAULT;\n}\n";
    private static final byte[] INPUT = floats(1.1f, 2.2f, 3.3f, 4.4f);

    @TempDir
    Path folder;

    Scene scene;

    @BeforeEach
    void setScene() {
        scene = new Scene(folder);
    }

    @Test
    void onTheSameDriverTheFirstLaunchThatIsOneUlpOffIsAccused() {
        scene.launch("copy", 2, ints(0, 0), ints(1, 2))
                .launch("copy", 2, ints(0, 0), ints(1, 2))
                .launch("leak", 4, new byte[16], new CapturedArgument.Local(64))
                .launch("scale", 4, new byte[16], INPUT, 0)
                .launch("scale", 4, new byte[16], INPUT, 1)
                .launch("scale", 4, new byte[16], INPUT, 2);

        Diagnosis found = diagnose(miscompiling(), HEALTHY, TestEnd.FAILED);

        assertThat(found.kind()).as("%s", found).isEqualTo(Kind.WRONG_OUTPUT);
        assertThat(found.culprit().step().index()).isEqualTo(4);
        assertThat(found.checked()).isEqualTo(5);
        assertThat(found.summary())
                .isEqualTo("scale differs from the reference in 4 of 4 float values of argument 0 (out)");
        assertThat(found.detail()).contains("[0] expected 3.3000002 (0x40533334), got 3.3000004 (0x40533335)");
        ExpectedMemory check = ((Manifestation.WrongBytes) found.culprit().manifestation())
                .outputs()
                .get(0);
        assertThat(check.margin()).isEqualTo(Margin.EXACT);
        assertThat(check.expected()).isEqualTo(floats(1.1f * 3, 2.2f * 3, 3.3f * 3, 4.4f * 3));
    }

    @Test
    void anotherDriverMayRoundAndCancelButNotBeWrong() {
        Map<String, String> other = miscompiling();
        other.put("FAULT_VERSION", "another");
        scene.launch("scale", 4, new byte[16], INPUT, 40)
                .launch("residue", 4, new byte[16], floats(1.1f, 1.1f, 1.7f, 1.7f))
                .launch("scale", 4, new byte[16], INPUT, 40_000);

        Diagnosis found = diagnose(other, HEALTHY, TestEnd.FAILED);

        assertThat(found.kind()).as("%s", found).isEqualTo(Kind.WRONG_OUTPUT);
        assertThat(found.culprit().step().index()).isEqualTo(2);
        assertThat(found.notes())
                .anyMatch(note -> note.matches("1 launch of scale differed .* only in rounding.*"))
                .anyMatch(note -> note.matches("1 launch of residue differed .* last bits of the inputs.*"));
    }

    @Test
    void eitherOfTwoDriversMayTakeADenormalInputForZero() {
        Map<String, String> other = miscompiling();
        other.put("FAULT_VERSION", "another");
        byte[] tiny = floats(2, -1e-40f, 1e-41f, -3);
        scene.launch("direction", 4, new byte[16], tiny, 0).launch("direction", 4, new byte[16], tiny, 1);

        Diagnosis found = diagnose(other, HEALTHY, TestEnd.FAILED);

        assertThat(found.kind()).as("%s", found).isEqualTo(Kind.NONE);
        assertThat(found.notes()).anyMatch(note -> note.matches("2 launches of direction differed .* inputs.*"));
    }

    @Test
    void imagesSubBuffersAndSharedMemoryAreReplayed() {
        byte[] padded = new byte[1024 + 16];
        System.arraycopy(INPUT, 0, padded, 1024, INPUT.length);
        Scene shared = new Scene(folder)
                .launch(
                        "scale",
                        2,
                        scene.held(CapturedMemory.Kind.SVM, new byte[16], new CapturedArgument.SvmPointer(0, 8)),
                        scene.held(CapturedMemory.Kind.BUFFER, padded, new CapturedArgument.Buffer(1, 1024, 16, true)),
                        1);
        scene.launch(
                "shade",
                1,
                scene.held(CapturedMemory.Kind.IMAGE, new byte[16], pixel(0)),
                scene.held(CapturedMemory.Kind.IMAGE, INPUT, pixel(1)),
                new CapturedArgument.Sampler(false, CL.CL_ADDRESS_CLAMP, CL.CL_FILTER_NEAREST));

        try (Diagnoser diagnoser = new Diagnoser(new ReplayTarget(POCL, miscompiling()), HEALTHY)) {
            assertThat(diagnoser.diagnose(shared.inquiry(TestEnd.FAILED, false)).detail())
                    .contains("from [0] to [1]", "[1] expected 6.6000004 ");
            assertThat(diagnoser.diagnose(scene.inquiry(TestEnd.FAILED, false)).detail())
                    .containsPattern("\\[3] expected 4.4 .*, got 5.4 ");
        }
    }

    @Test
    void aRaceIsUnstableButAnotherOrderExplainsOnlyAFlake() {
        Scene ordered = new Scene(folder).launch("queue_up", 256, ints(0), new byte[1024]);
        scene.launch("leak", 4, new byte[16], new CapturedArgument.Local(64)).launch("race", 256, ints(0));

        try (Diagnoser diagnoser = new Diagnoser(new ReplayTarget(POCL, Map.of("POCL_MAX_PTHREAD_COUNT", "4")), null)) {
            assertThat(diagnoser.diagnose(scene.inquiry(TestEnd.PASSED, true)).summary())
                    .isEqualTo("race gives different outputs in argument 0 (sum) for the same inputs: a race");
            assertThat(diagnoser.diagnose(ordered.inquiry(TestEnd.FAILED, true)).summary())
                    .endsWith("argument 1 (out) for the same inputs: the same values in another order");
            assertThat(diagnoser
                            .diagnose(ordered.inquiry(TestEnd.FAILED, false))
                            .kind())
                    .isEqualTo(Kind.NONE);
        }
    }

    @Test
    void aLaunchIsAccusedOfACrashOnlyIfItCrashesAlone() {
        Scene bystander = new Scene(folder)
                .launch("overrun", 4, new byte[16])
                .ending(Stage.RUNNING, 0)
                .launch("copy", 1, ints(0), ints(1));
        scene.ending(Stage.RUNNING, 0).launch("follow", 1, ints(0), ints(Integer.MAX_VALUE));

        try (Diagnoser diagnoser = new Diagnoser(HEALTHY, null)) {
            Diagnosis crash = diagnoser.diagnose(scene.inquiry(TestEnd.CRASHED, false));
            Diagnosis none = diagnoser.diagnose(bystander.inquiry(TestEnd.CRASHED, false));

            assertThat(crash.kind()).as("%s", crash).isEqualTo(Kind.CRASH);
            assertThat(crash.summary()).startsWith("the launch of follow crashes, also alone: SIGSEGV");
            assertThat(none.kind()).isEqualTo(Kind.NONE);
            assertThat(none.notes())
                    .contains("the launch of copy was in progress when the test ended, but alone it succeeds")
                    .anyMatch(note -> note.startsWith("1 launch of overrun wrote past the end of argument 0 (out)"));
        }
    }

    @Test
    void aBuildThatNeverEndsIsAHangUnlessTheUserCancels() {
        scene.ending(Stage.IN_CALL, 0).build("kernel void slow(void) {}");

        try (Diagnoser diagnoser =
                new Diagnoser(new ReplayTarget(POCL, faulty("clBuildProgram", "slow", "hang")), null)) {
            Instant soon = Instant.now().plusSeconds(1);
            Diagnosis cancelled = diagnoser.diagnose(new Inquiry(
                    scene.capture(),
                    TestEnd.TIMED_OUT,
                    Duration.ofMinutes(1),
                    false,
                    soon.plusSeconds(300),
                    () -> Instant.now().isAfter(soon)));
            Diagnosis found = diagnoser.diagnose(scene.inquiry(TestEnd.TIMED_OUT, false));

            assertThat(cancelled.kind()).isEqualTo(Kind.NONE);
            assertThat(cancelled.notes()).contains("the replay was cancelled before every check was made");
            assertThat(found.kind()).isEqualTo(Kind.HANG);
            assertThat(found.culprit().kernel()).isEqualTo("slow");
        }
    }

    @Test
    void aFailedBuildIsAccusedOnlyIfTheReferenceAcceptsIt() {
        scene.ending(Stage.RETURNED, CL.CL_BUILD_PROGRAM_FAILURE)
                .build("this is meant to fail")
                .ending(Stage.RETURNED, CL.CL_BUILD_PROGRAM_FAILURE)
                .build("#define FAULT 0\n" + TWO_KERNELS);
        Map<String, String> driver = miscompiling();
        driver.put("FAULT_WITH", "FAULT unknown");

        Diagnosis found = diagnose(driver, HEALTHY, TestEnd.FAILED);

        assertThat(found.kind()).isEqualTo(Kind.BUILD_FAILURE);
        assertThat(found.culprit().step().index()).isEqualTo(1);
        assertThat(found.culprit().kernel()).as("%s", found).isEqualTo("two");
        assertThat(found.detail()).contains("The reference accepts it.", "'unknown'");
        assertThat(found.notes()).anyMatch(note -> note.contains("the reference refuses it too"));
    }

    @Test
    void withoutAReferenceOnlyAnErrorThatStoppedTheTestIsAccused() {
        Scene negative = new Scene(folder)
                .ending(Stage.RETURNED, CL.CL_INVALID_BUFFER_SIZE)
                .call("clCreateBuffer", new CapturedCall.NewBuffer(0, 0, false))
                .launch("scale", 4, new byte[16], INPUT, 0);
        Scene passing = new Scene(folder)
                .ending(Stage.RETURNED, CL.CL_OUT_OF_HOST_MEMORY)
                .call("clCreateBuffer", new CapturedCall.NewBuffer(0, 64, false));
        scene.ending(Stage.RETURNED, CL.CL_OUT_OF_RESOURCES).launch("copy", 1, ints(0), ints(1));

        try (Diagnoser diagnoser = new Diagnoser(new ReplayTarget(POCL, faulty(LAUNCH, "copy", "-5")), null)) {
            assertThat(diagnoser
                            .diagnose(scene.inquiry(TestEnd.FAILED, false))
                            .culprit()
                            .manifestation())
                    .isEqualTo(new Manifestation.Refuses(LAUNCH, CL.CL_OUT_OF_RESOURCES));
            assertThat(diagnoser
                            .diagnose(passing.inquiry(TestEnd.FAILED, false))
                            .notes())
                    .anyMatch(note -> note.endsWith("but alone it succeeds"));
            Diagnosis none = diagnoser.diagnose(negative.inquiry(TestEnd.FAILED, false));
            assertThat(none.summary()).isEqualTo("no launch is shown to be at fault: 1 of 1 launch checked");
            assertThat(none.notes())
                    .anyMatch(note -> note.contains("the test went on"))
                    .anyMatch(note -> note.startsWith("no reference was given"));
        }
    }

    private Diagnosis diagnose(Map<String, String> variables, ReplayTarget reference, TestEnd end) {
        try (Diagnoser diagnoser = new Diagnoser(new ReplayTarget(POCL, variables), reference)) {
            return diagnoser.diagnose(scene.inquiry(end, false));
        }
    }

    private static CapturedArgument pixel(int memory) {
        return new CapturedArgument.Pixels(
                memory, 0, CL.CL_MEM_OBJECT_IMAGE2D, CL.CL_RGBA, CL.CL_FLOAT, 16, 1, 1, 0, 0, 0);
    }

    private static Map<String, String> miscompiling() {
        return new HashMap<>(
                Map.of("OPENCL_LAYERS", Samples.faultyDriver(), "FAULT_REPLACE", "FAULT 0", "FAULT_WITH", "FAULT 1"));
    }

    private static Map<String, String> faulty(String call, String on, String does) {
        return Map.of("OPENCL_LAYERS", Samples.faultyDriver(), "FAULT_AT", call, "FAULT_ON", on, "FAULT_DOES", does);
    }
}

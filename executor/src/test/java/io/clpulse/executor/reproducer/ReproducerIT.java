package io.clpulse.executor.reproducer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedDevice;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedProgram.Form;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.ExpectedMemory;
import io.clpulse.executor.diagnosis.ExpectedMemory.ByteRange;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.executor.diagnosis.Margin;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.piglit.Scalar;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each reproducer here launches a kernel that doubles 1, 2, 3 and 4, and is told to expect something. */
class ReproducerIT {
    private static final String TWICE = "kernel void twice(global float *n) { n[get_global_id(0)] *= 2; }";
    private static final String HOSTILE = "*/ \"); abort(); /* ??/ \\\né%s$(touch x)";
    private static final String PIGLIT = "/usr/lib/*/piglit/bin/cl-program-tester piglit.cl";
    private static final String COMPILE = "cc -Wall -Werror -trigraphs repro.c -o repro -lOpenCL -lm && ./repro";
    private static final CapturedArgument BUFFER = new CapturedArgument.Buffer(0, 0, 16, false);
    private static final Margin NEAR = new Margin(0, 1e-5);

    @TempDir
    Path temporary;

    @Test
    void aDifferenceWithinTheMarginPassesAndOneBeyondItFailsInBothForms() throws IOException {
        Path near = write(source(TWICE), BUFFER, expect(NEAR, List.of(), false, 2.00001f, 4, 6, 8));
        Path far = write(source(TWICE), BUFFER, expect(NEAR, List.of(), false, 2.001f, 4, 6, 8));

        assertThat(shell(near, COMPILE)).endsWith("PASS\n0");
        assertThat(shell(near, PIGLIT)).contains("\"result\": \"pass\"");
        assertThat(shell(far, COMPILE))
                .contains("[0]: expected 2.00099993, got 2\n")
                .endsWith("\n1");
        assertThat(shell(far, PIGLIT)).contains("\"result\": \"fail\"");
    }

    @Test
    void onlyTheIgnoredElementsMayDiffer() throws IOException {
        Path folder =
                write(source(TWICE), BUFFER, expect(Margin.EXACT, List.of(new ByteRange(4, 12)), false, 2, 0, 0, 9));

        assertThat(shell(folder, COMPILE)).contains("[3]: expected 9, got 8\n", "1 of 4 elements differ");
        assertThat(folder.resolve(PiglitCase.FILE)).doesNotExist();
    }

    @Test
    void oneBufferMayBeCheckedInSeveralTypes() throws IOException {
        Manifestation both = new Manifestation.WrongBytes(Stream.of(Scalar.HALF, Scalar.ULONG)
                .map(type -> new ExpectedMemory(
                        0, 0, "n", type, floats(2, 4, 6, 9), floats(2, 4, 6, 8), List.of(), Margin.EXACT, false))
                .toList());

        assertThat(shell(write(source(TWICE), BUFFER, both), COMPILE))
                .contains("n[7]: expected 2.53125, got 2.5\n", "1 of 8 elements", "1 of 2 elements");
    }

    @Test
    void aLinkedProgramWithAHeaderFromElsewhereRunsOnSharedMemoryAndMayGiveAnyOrder() throws IOException {
        CapturedProgram.Header header = new CapturedProgram.Header("../../two.h", file("#define TWO 2\n"), false);
        CapturedProgram compiled = new CapturedProgram(
                Form.SOURCE,
                file("#include \"../../two.h\"\n" + TWICE.replace("2", "TWO")),
                "",
                List.of(header),
                List.of(),
                Map.of(),
                null);
        CapturedProgram linked =
                new CapturedProgram(Form.LINKED, null, "", List.of(), List.of(compiled), Map.of(), null);

        Path folder =
                write(linked, new CapturedArgument.SvmPointer(0, 0), expect(Margin.EXACT, List.of(), true, 8, 2, 6, 4));

        assertThat(shell(folder, COMPILE)).endsWith("PASS\n0");
        assertThat(temporary.resolve("two.h")).doesNotExist();
    }

    @Test
    void whatKeepsItFromTryingGives2() throws IOException {
        Path folder = write(source(TWICE), BUFFER, new Manifestation.Dies("SIGSEGV"));

        assertThat(shell(folder, COMPILE)).endsWith("PASS\n0");
        assertThat(shell(folder, "OCL_ICD_VENDORS=$PWD ./repro"))
                .contains("no OpenCL device")
                .endsWith("\n2");
        assertThat(shell(folder, "rm arg0.bin; ./repro")).contains("arg0.bin").endsWith("\n2");
    }

    private Path write(CapturedProgram program, CapturedArgument argument, Manifestation manifestation)
            throws IOException {
        CapturedMemory.Kind kind = argument.equals(BUFFER) ? CapturedMemory.Kind.BUFFER : CapturedMemory.Kind.SVM;
        CapturedLaunch launch = new CapturedLaunch(
                0,
                "clEnqueueNDRangeKernel",
                new CapturedDevice(HOSTILE, HOSTILE, HOSTILE, HOSTILE),
                new CapturedStep.Ending(CapturedStep.Stage.COMPLETED, 0),
                0,
                program,
                "twice",
                new WorkRange(List.of(4L), null, null),
                List.of(new CapturedLaunch.Parameter(
                        argument, new CapturedLaunch.Declaration(HOSTILE, "float*", 0, 0, 0))),
                List.of(new CapturedMemory(kind, 16, 1, file(floats(1, 2, 3, 4)), null)),
                null,
                0);
        Diagnosis.Culprit culprit = new Diagnosis.Culprit(launch, "twice", manifestation);
        Path folder = Files.createTempDirectory(temporary, "reproducer");
        Reproducer.write(
                folder,
                HOSTILE,
                new Diagnosis(Diagnosis.Kind.WRONG_OUTPUT, culprit, "it differs", "", List.of(), null, 1),
                Map.of());
        return folder;
    }

    private static Manifestation expect(Margin margin, List<ByteRange> ignored, boolean anyOrder, float... values) {
        return new Manifestation.WrongBytes(List.of(new ExpectedMemory(
                0, 0, HOSTILE, Scalar.FLOAT, floats(values), floats(9, 9, 9, 9), ignored, margin, anyOrder)));
    }

    private CapturedProgram source(String text) throws IOException {
        return new CapturedProgram(Form.SOURCE, file(text), "-DUNUSED=1", List.of(), List.of(), Map.of(), null);
    }

    private CapturedBytes file(String text) throws IOException {
        return file(text.getBytes(UTF_8));
    }

    private CapturedBytes file(byte[] bytes) throws IOException {
        Path file = Files.write(Files.createTempFile(temporary, "content", null), bytes);
        return new CapturedBytes(file.toString(), bytes.length);
    }

    private static byte[] floats(float... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.nativeOrder());
        bytes.asFloatBuffer().put(values);
        return bytes.array();
    }

    /** Its output, and then its exit status. */
    private static String shell(Path folder, String script) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), UTF_8)
                + process.onExit().join().exitValue();
    }
}

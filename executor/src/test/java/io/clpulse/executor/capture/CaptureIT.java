package io.clpulse.executor.capture;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.clpulse.executor.capture.CapturedArgument.Buffer;
import io.clpulse.executor.capture.CapturedArgument.Local;
import io.clpulse.executor.capture.CapturedArgument.NullPointer;
import io.clpulse.executor.capture.CapturedArgument.Pixels;
import io.clpulse.executor.capture.CapturedArgument.Sampler;
import io.clpulse.executor.capture.CapturedArgument.SvmPointer;
import io.clpulse.executor.capture.CapturedArgument.Value;
import io.clpulse.executor.capture.CapturedLaunch.Parameter;
import io.clpulse.executor.capture.CapturedStep.Ending;
import io.clpulse.executor.capture.CapturedStep.Stage;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.wrap.Samples;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
class CaptureIT {
    @TempDir
    Path work;

    private CaptureLimits limits = CaptureLimits.DEFAULT;

    @Test
    void aLaunchHasItsSourceSizesArgumentsAndMemoryBeforeAndAfter() throws IOException {
        Capture capture = capture("plain", "flags");

        assertThat(capture.gaps()).isEmpty();
        assertThat(requireNonNull(capture.device()).platform()).isEqualTo("Portable Computing Language");
        CapturedLaunch launch = capture.launches().get(0);
        CapturedProgram program = requireNonNull(launch.program());
        assertThat(requireNonNull(program.code()).text()).startsWith("kernel void add(");
        assertThat(program.options()).isEqualTo("-cl-kernel-arg-info");
        assertThat(launch.kernel()).isEqualTo("add");
        assertThat(launch.ending()).isEqualTo(new Ending(Stage.COMPLETED, 0));
        assertThat(launch.range()).isEqualTo(new WorkRange(List.of(1L), List.of(1L), List.of(1L)));
        assertThat(arguments(launch))
                .containsExactly(
                        new Buffer(0, 0, 8, false),
                        new Buffer(1, 0, 8, false),
                        new Value("05000000"),
                        new Local(8),
                        new NullPointer());
        assertThat(launch.parameters().get(1).declaration())
                .extracting("name", "type", "qualifiers")
                .containsExactly("in", "int*", (long) CL.CL_KERNEL_ARG_TYPE_CONST);
        assertThat(ints(launch.memory().get(0).before())).containsExactly(0, 1);
        assertThat(ints(launch.memory().get(0).after())).containsExactly(0, 16);
        assertThat(launch.memory().get(1).after())
                .isEqualTo(launch.memory().get(1).before());

        CapturedLaunch clone = capture.launches().get(1);
        assertThat(arguments(clone)).contains(new Value("05000000"));
        assertThat(ints(clone.memory().get(0).after()))
                .as("a buffer that the host may not read")
                .containsExactly(25, 26);
    }

    @Test
    void subBuffersShareTheirParentOrThePartOfALargeOneThatTheySpan() throws IOException {
        List<CapturedLaunch> launches = capture("parts").launches();

        assertThat(arguments(launches.get(0))).startsWith(new Buffer(0, 8192, 8, true), new Buffer(0, 4096, 8, true));
        assertThat(ints(launches.get(0).memory().get(0).after())).hasSize(4096).containsSequence(0, 8, 1, 0);
        assertThat(arguments(launches.get(1))).startsWith(new Buffer(0, 4096, 8, true), new Buffer(0, 0, 8, true));
        assertThat(ints(launches.get(1).memory().get(0).after()))
                .hasSize(1026)
                .startsWith(7, 0)
                .endsWith(8, 1);
    }

    @Test
    void imagesLoseTheirPaddingAndOneFromABufferHasThatBuffersMemory() throws IOException {
        CapturedLaunch launch = capture("images").launches().get(0);

        assertThat(arguments(launch))
                .endsWith(
                        pixels(1, CL.CL_MEM_OBJECT_IMAGE2D, 2, 0, 0),
                        new Sampler(false, CL.CL_ADDRESS_CLAMP_TO_EDGE, CL.CL_FILTER_NEAREST),
                        pixels(0, CL.CL_MEM_OBJECT_IMAGE1D_BUFFER, 0, 0, 0),
                        pixels(2, CL.CL_MEM_OBJECT_IMAGE1D_ARRAY, 0, 0, 3),
                        pixels(3, CL.CL_MEM_OBJECT_IMAGE3D, 2, 2, 0));
        assertThat(launch.memory())
                .extracting(memory -> ints(memory.after()))
                .containsExactly(
                        List.of(5, 31),
                        List.of(1, 2, 4, 5),
                        List.of(1, 2, 3, 4, 5, 6),
                        List.of(1, 2, 3, 4, 5, 6, 7, 8));
    }

    @Test
    void svmIsCapturedIfItIsCoarseGrainedAndHoldsNoPointers() throws IOException {
        Capture capture = capture("svm");

        CapturedLaunch launch = capture.launches().get(0);
        assertThat(arguments(launch)).startsWith(new SvmPointer(0, 8), new SvmPointer(0, 0));
        assertThat(ints(launch.memory().get(0).after())).containsExactly(1, 2, 11, 12);
        assertThat(capture.gaps())
                .containsExactly(
                        "1 launch of add not captured: it uses fine-grained SVM",
                        "1 launch of add not captured: its memory holds pointers into SVM");
    }

    @Test
    void aLaunchSeesWhatOtherQueuesAndThreadsDidBeforeItAndNothingElse() throws IOException {
        List<CapturedLaunch> launches = capture("queues", "threads").launches();

        assertThat(launches)
                .extracting(launch -> ints(launch.memory().get(0).before()).get(0))
                .containsExactlyElementsOf(IntStream.concat(IntStream.of(40), IntStream.range(0, 50))
                        .boxed()
                        .toList());
        assertThat(launches)
                .allMatch(launch -> ints(launch.memory().get(0).after()).get(0)
                        == ints(launch.memory().get(0).before()).get(0) + 1);
    }

    @Test
    void aLaunchThatCannotBeWaitedForIsNotedAndDeadlocksNothing() throws IOException {
        Capture capture = capture("gate", "callback");

        assertThat(capture.gaps())
                .containsExactly(
                        "2 launches of add not captured: it waits on a user event",
                        "1 launch of add not captured: it was enqueued in an event's callback");
        assertThat(ints(capture.launches().get(2).memory().get(0).before())).containsExactly(2, 3);
    }

    @Test
    void aBinaryIsTracedToItsSourceAndALinkedProgramToItsPartsAndHeaders() throws IOException {
        Path headers = Files.createDirectories(work.resolve("headers/deep"));
        Files.writeString(headers.resolve("outer.h"), "#ifndef OUTER\n#define OUTER\n # include \"inner.h\"\n#endif\n");
        Files.writeString(headers.resolve("inner.h"), "#include \"../deep/outer.h\"\n#define INNER 2\n");

        List<CapturedLaunch> launches = capture("binary", "linked").launches();

        CapturedProgram cached = requireNonNull(launches.get(0).program());
        assertThat(cached.cachedBinary()).isNotNull();
        assertThat(cached.options()).isEqualTo("-cl-kernel-arg-info");
        assertThat(requireNonNull(cached.code()).text()).startsWith("kernel void add(");
        CapturedProgram part =
                requireNonNull(launches.get(1).program()).inputs().get(0);
        assertThat(part.headers())
                .extracting("name", "embedded")
                .containsExactly(tuple("deep/outer.h", false), tuple("deep/inner.h", false), tuple("given.h", true));
        assertThat(part.headers().get(1).content().text()).endsWith("#define INNER 2\n");

        Path journal = work.resolve("capture").resolve(CaptureReader.JOURNAL);
        Files.writeString(journal, Files.readString(journal).replaceAll("\nbinary .*", ""));
        assertThat(Capture.read(work.resolve("capture")).gaps())
                .as("a binary from an earlier run")
                .containsExactly("1 launch of add captured without source: the program was made from a binary");
    }

    @Test
    void failedCallsKeepWhatItTakesToMakeThemAgain() throws IOException {
        List<CapturedStep> steps = capture("errors").steps();

        assertThat(steps)
                .extracting("call", "ending.error")
                .containsExactly(
                        tuple("clBuildProgram", 0),
                        tuple("clBuildProgram", CL.CL_BUILD_PROGRAM_FAILURE),
                        tuple("clCreateKernel", CL.CL_INVALID_KERNEL_NAME),
                        tuple("clSetKernelArg", CL.CL_INVALID_ARG_SIZE),
                        tuple("clCreateBuffer", CL.CL_INVALID_BUFFER_SIZE),
                        tuple("clEnqueueNDRangeKernel", CL.CL_INVALID_WORK_GROUP_SIZE),
                        tuple("clEnqueueNDRangeKernel", CL.CL_INVALID_WORK_DIMENSION));
        CapturedProgram program = ((CapturedBuild) steps.get(0)).program();
        CapturedBuild failed = (CapturedBuild) steps.get(1);
        assertThat(failed.program().options()).isEqualTo("-D A=1+1");
        assertThat(requireNonNull(failed.log()).text()).contains("missing");
        assertThat(steps.subList(2, 5))
                .extracting("request")
                .containsExactly(
                        new CapturedCall.NewKernel(program, "absent"),
                        new CapturedCall.SetArgument(program, "add", 2, new Value("07")),
                        new CapturedCall.NewBuffer(CL.CL_MEM_READ_ONLY, 0, false));
    }

    @Test
    void aChildIsCapturedEvenBehindAnotherLayer() throws IOException {
        ProcessBuilder program = program("child", "plain");
        program.environment().put("OPENCL_LAYERS", work.resolve("other.so").toString());

        assertThat(capture(program).launches()).hasSize(2);
    }

    @Test
    void aKernelThatNeverEndsIsInProgressWithItsInputs() throws IOException {
        ProcessBuilder program = program("hang");
        CaptureFolder folder = folderFor(program);
        Process process = program.start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> folder.read().launches().stream()
                            .anyMatch(launch -> launch.ending().stage() == Stage.RUNNING));
        } finally {
            process.destroyForcibly().onExit().join();
        }

        CapturedLaunch launch = folder.read().launches().get(0);
        assertThat(launch.ending().inProgress()).isTrue();
        assertThat(ints(launch.memory().get(0).before())).containsExactly(0, 1);
        assertThat(launch.memory().get(0).after()).isNull();
    }

    @Test
    void aJournalCutAnywhereGivesTheStepsThatAreWhole() throws IOException {
        CapturedLaunch whole = capture("plain").launches().get(0);
        Path journal = work.resolve("capture").resolve(CaptureReader.JOURNAL);
        byte[] bytes = Files.readAllBytes(journal);

        for (int length = 0; length < bytes.length; length += 7) {
            Files.write(journal, Arrays.copyOf(bytes, length));
            Capture cut = Capture.read(work.resolve("capture"));

            assertThat(cut.gaps()).isEmpty();
            assertThat(cut.launches())
                    .allMatch(launch -> launch.ending().inProgress()
                            && launch.parameters().equals(whole.parameters())
                            && launch.memory().get(0).after() == null);
        }
    }

    @Test
    void pastTheLimitOnLaunchesTheProgramGoesOn() throws IOException {
        limits = new CaptureLimits(limits.bytes(), 3);

        Capture capture = capture("threads");

        assertThat(capture.stopped()).isTrue();
        assertThat(capture.launches()).hasSize(3).allMatch(launch -> launch.omitted() == null);
        assertThat(capture.gaps())
                .containsExactly("the capture stopped after 3 launches: it reached its limit of 3 launches");
    }

    @Test
    void pastTheLimitOnBytesNothingMoreIsStored() throws IOException {
        limits = new CaptureLimits(50_000, limits.launches());

        Capture capture = capture("threads");

        assertThat(capture.launches())
                .hasSizeBetween(1, 12)
                .allMatch(launch -> launch.memory().get(0).before() != null);
        assertThat(capture.gaps()).singleElement().asString().endsWith("it reached its limit of 50,000 bytes");
        try (Stream<Path> contents = Files.list(work.resolve("capture").resolve(CaptureReader.CONTENTS))) {
            assertThat(contents).hasSizeLessThanOrEqualTo(50_000 / 4096);
        }
    }

    @Test
    void aDiskWithoutRoomStopsTheCaptureAndNotTheProgram() throws IOException {
        ProcessBuilder program = program("threads");
        CaptureFolder folder = folderFor(program);
        new CaptureState(limits.bytes(), limits.launches(), Long.MAX_VALUE / 2, 0, 0).write(work.resolve("capture"));

        finish(program);

        assertThat(folder.read().gaps()).singleElement().asString().contains("the disk is nearly full");
        assertThat(work.resolve("capture").resolve(CaptureReader.CONTENTS)).isEmptyDirectory();
    }

    private ProcessBuilder program(String... scenes) {
        return new ProcessBuilder(Stream.concat(Stream.of(Samples.capture()), Stream.of(scenes))
                        .toList())
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(work.resolve("output").toFile());
    }

    private CaptureFolder folderFor(ProcessBuilder program) throws IOException {
        CaptureFolder folder = CaptureFolder.create(work.resolve("capture"), limits);
        folder.addTo(program.environment());
        return folder;
    }

    private Capture capture(String... scenes) throws IOException {
        return capture(program(scenes));
    }

    private Capture capture(ProcessBuilder program) throws IOException {
        CaptureFolder folder = folderFor(program);
        finish(program);
        return folder.read();
    }

    private void finish(ProcessBuilder program) throws IOException {
        Process process = program.start();
        try {
            await().pollInterval(Duration.ofMillis(10))
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !process.isAlive());
            assertThat(process.exitValue())
                    .as(Files.readString(work.resolve("output")))
                    .isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    private static List<CapturedArgument> arguments(CapturedLaunch launch) {
        return launch.parameters().stream().map(Parameter::argument).toList();
    }

    private static Pixels pixels(int memory, int type, long height, long depth, long layers) {
        return new Pixels(memory, 0, type, CL.CL_RGBA, CL.CL_UNSIGNED_INT8, 4, 2, height, depth, layers, 0);
    }

    private static List<Integer> ints(@Nullable CapturedBytes content) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(requireNonNull(content).read()).order(ByteOrder.nativeOrder());
            return IntStream.range(0, bytes.limit() / Integer.BYTES)
                    .mapToObj(i -> bytes.getInt(i * Integer.BYTES))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

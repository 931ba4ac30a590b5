package io.clpulse.executor.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.capture.Capture;
import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedLaunch.Parameter;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.capture.CapturedStep.Ending;
import io.clpulse.executor.capture.CapturedStep.Stage;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.replay.ReplayFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Puts a capture together by hand. Its launches lack their outputs, as those past a limit do. */
final class Scene {
    private static final Path KERNELS = Path.of("src/test/resources/io/clpulse/executor/diagnosis/suspects.cl");

    private final ReplayFiles files;
    private final List<CapturedStep> steps = new ArrayList<>();
    private final CapturedProgram program;
    private Ending ending = new Ending(Stage.COMPLETED, 0);

    /** An argument with memory of its own. */
    record Held(CapturedMemory.Kind kind, CapturedBytes content, CapturedArgument argument) {}

    Scene(Path folder) {
        files = new ReplayFiles(folder.toString());
        try {
            program = program(Files.readString(KERNELS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] ints(int... values) {
        ByteBuffer bytes = Slots.view(new byte[values.length * Integer.BYTES]);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    static byte[] floats(float... values) {
        ByteBuffer bytes = Slots.view(new byte[values.length * Float.BYTES]);
        bytes.asFloatBuffer().put(values);
        return bytes.array();
    }

    Held held(CapturedMemory.Kind kind, byte[] content, CapturedArgument argument) {
        return new Held(kind, files.store(content), argument);
    }

    /** How the next step ends. */
    Scene ending(Stage stage, int error) {
        ending = new Ending(stage, error);
        return this;
    }

    /** Each argument is a buffer's content, an int, or given in full. A group is one work-item. */
    Scene launch(String kernel, long items, Object... arguments) {
        List<Parameter> parameters = new ArrayList<>();
        List<CapturedMemory> memory = new ArrayList<>();
        for (Object given : arguments) {
            Object argument = given instanceof byte[] content
                    ? held(
                            CapturedMemory.Kind.BUFFER,
                            content,
                            new CapturedArgument.Buffer(memory.size(), 0, content.length, false))
                    : given;
            if (argument instanceof Held held) {
                memory.add(new CapturedMemory(held.kind(), held.content().size(), 0, held.content(), null));
                argument = held.argument();
            } else if (argument instanceof Integer value) {
                argument = new CapturedArgument.Value(HexFormat.of().formatHex(ints(value)));
            }
            parameters.add(new Parameter((CapturedArgument) argument, null));
        }
        WorkRange range = new WorkRange(List.of(items), List.of(1L), null);
        int index = steps.size();
        return add(new CapturedLaunch(
                index,
                "clEnqueueNDRangeKernel",
                null,
                ending,
                index,
                program,
                kernel,
                range,
                parameters,
                memory,
                null,
                0));
    }

    Scene build(String source) {
        return add(new CapturedBuild(steps.size(), "clBuildProgram", null, ending, program(source), null));
    }

    Scene call(String name, CapturedCall.Request request) {
        return add(new CapturedCall(steps.size(), name, null, ending, request));
    }

    Inquiry inquiry(Inquiry.TestEnd end, boolean flaky) {
        return new Inquiry(
                capture(), end, Duration.ofSeconds(1), flaky, Instant.now().plusSeconds(300), () -> false);
    }

    Capture capture() {
        return new Capture(true, null, List.copyOf(steps), List.of(), false);
    }

    private Scene add(CapturedStep step) {
        steps.add(step);
        return ending(Stage.COMPLETED, 0);
    }

    private CapturedProgram program(String source) {
        return new CapturedProgram(
                CapturedProgram.Form.SOURCE,
                files.store(source.getBytes(UTF_8)),
                "",
                List.of(),
                List.of(),
                Map.of(),
                null);
    }
}

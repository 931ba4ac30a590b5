package io.clpulse.executor.reproducer;

import static io.clpulse.executor.reproducer.CSource.CANNOT_RUN;
import static io.clpulse.executor.reproducer.CSource.FAULT;
import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBuild;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedCall;
import io.clpulse.executor.capture.CapturedDevice;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.capture.CapturedStep;
import io.clpulse.executor.diagnosis.Diagnosis;
import io.clpulse.executor.diagnosis.Manifestation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A folder that shows a diagnosis's fault with nothing but a C compiler and the driver. */
public final class Reproducer {
    private final CSource c = new CSource();
    private final Path folder;
    private final Manifestation manifestation;

    private Reproducer(Path folder, Manifestation manifestation) {
        this.folder = folder;
        this.manifestation = manifestation;
    }

    /**
     * Fills an empty folder, while the capture still exists. The diagnosis has a culprit.
     *
     * @param variables those that chose or tuned the driver, for the README
     */
    public static void write(Path folder, String test, Diagnosis diagnosis, Map<String, String> variables)
            throws IOException {
        Diagnosis.Culprit culprit = requireNonNull(diagnosis.culprit());
        Reproducer reproducer = new Reproducer(folder.toAbsolutePath().normalize(), culprit.manifestation());
        reproducer.attempt(culprit.step());
        CapturedDevice device = culprit.step().device();
        Files.writeString(folder.resolve("repro.c"), reproducer.c.text(device == null ? "" : device.name()));
        Optional<byte[]> piglit = PiglitCase.of(culprit);
        if (piglit.isPresent()) {
            Files.write(folder.resolve(PiglitCase.FILE), piglit.get());
        }
        Files.writeString(
                folder.resolve("README.md"), ReproducerReadme.text(test, diagnosis, variables, piglit.isPresent()));
    }

    /** The copy has a new file's permissions, and not those of the capture. */
    static void copy(CapturedBytes bytes, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            Files.copy(bytes.path(), out);
        }
    }

    private void attempt(CapturedStep step) throws IOException {
        boolean ofContext = step instanceof CapturedCall call && call.request() instanceof CapturedCall.NewContext;
        if (ofContext) {
            startClock();
        }
        c.create(
                ofContext ? FAULT : CANNOT_RUN,
                "cl_context context",
                "clCreateContext",
                "NULL, 1, &device, NULL, NULL");
        if (step instanceof CapturedLaunch launch) {
            kernel(requireNonNull(launch.program()), launch.kernel());
            new LaunchStatements(c, folder, launch).write(manifestation, this::startClock);
        } else if (step instanceof CapturedBuild build) {
            new ProgramStatements(c, folder, this::startClock)
                    .write(build.program(), build.call().equals("clCompileProgram"), FAULT);
        } else if (step instanceof CapturedCall call && !ofContext) {
            call(call);
        }
        c.line("return GOOD;");
    }

    private void call(CapturedCall call) throws IOException {
        CapturedCall.Request request = call.request();
        if (request instanceof CapturedCall.NewQueue queue) {
            startClock();
            boolean listed = call.call().endsWith("WithProperties");
            String properties = (listed ? "(cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0x%x, 0}" : "0x%x")
                    .formatted(queue.properties());
            c.create(
                    FAULT,
                    "cl_command_queue queue",
                    listed ? "clCreateCommandQueueWithProperties" : "clCreateCommandQueue",
                    "context, device, " + properties);
        } else if (request instanceof CapturedCall.NewBuffer buffer) {
            startClock();
            String size = Long.toUnsignedString(buffer.size()) + "u";
            String host = buffer.hasHostPointer() ? "calloc(" + size + ", 1)" : "NULL";
            c.create(
                    FAULT,
                    "cl_mem buffer",
                    "clCreateBuffer",
                    "context, 0x%x, %s, %s".formatted(buffer.flags(), size, host));
        } else if (request instanceof CapturedCall.NewKernel wanted) {
            build(wanted.program());
            startClock();
            String name = wanted.kernel();
            if (name == null) {
                c.call(FAULT, "clCreateKernelsInProgram", "program, 4096, (cl_kernel[4096]){0}, NULL");
            } else {
                c.create(FAULT, "cl_kernel kernel", "clCreateKernel", "program, " + CSource.literal(name));
            }
        } else if (request instanceof CapturedCall.SetArgument set) {
            setArgument(set);
        } else {
            throw new IOException("the call " + call.call() + " cannot be made alone");
        }
    }

    private void setArgument(CapturedCall.SetArgument set) throws IOException {
        kernel(set.program(), set.kernel());
        CapturedArgument argument = set.argument();
        ArgumentStatements.Holder holder = null;
        if (argument instanceof CapturedArgument.Buffer buffer) {
            c.create(CANNOT_RUN, "cl_mem buffer", "clCreateBuffer", "context, 0, " + buffer.size() + ", NULL");
            holder = new ArgumentStatements.Holder("buffer", false, false);
            argument = new CapturedArgument.Buffer(0, 0, buffer.size(), false);
        }
        startClock();
        new ArgumentStatements(c).set(set.position(), new CapturedLaunch.Parameter(argument, null), holder, FAULT);
    }

    private void kernel(CapturedProgram program, String name) throws IOException {
        build(program);
        c.create(CANNOT_RUN, "cl_kernel kernel", "clCreateKernel", "program, " + CSource.literal(name));
    }

    private void build(CapturedProgram program) throws IOException {
        new ProgramStatements(c, folder, () -> {}).write(program, false, CANNOT_RUN);
    }

    private void startClock() {
        if (manifestation instanceof Manifestation.Hangs hangs) {
            c.line("alarm(%d);", hangs.limit().plusMillis(999).toSeconds());
        }
    }
}

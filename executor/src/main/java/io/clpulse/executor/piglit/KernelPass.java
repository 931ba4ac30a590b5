package io.clpulse.executor.piglit;

import static java.util.Objects.requireNonNull;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestOutcome;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandQueue;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Image;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** Carries out a [test]. Every pass writes all its memory afresh, since the last one may have changed any of it. */
final class KernelPass implements Subtest.Pass {
    private final KernelCase test;
    private final String file;
    private final Workbench bench;
    private final CommandQueue queue;
    private final Kernel kernel;
    private final List<Runnable> writes = new ArrayList<>();
    private final Map<Integer, Consumer<ByteBuffer>> reads = new HashMap<>();

    KernelPass(KernelCase test, String file, cl_program program, Workbench bench) {
        this.test = test;
        this.file = file;
        this.bench = bench;
        this.queue = bench.queue();
        requireRoomFor(test.keys().local(), bench.device().limits());
        String name = test.keys().kernel();
        if (name == null) {
            throw Abort.broken(file + ":" + test.line() + ": neither this [test] nor the [config] has a kernel_name");
        }
        this.kernel = bench.create().kernel(program, name);
        test.inputs().forEach(this::setInput);
        test.outputs().stream().filter(this::isOnlyOutput).forEach(this::setOutput);
    }

    @Override
    public TestOutcome run() {
        writes.forEach(Runnable::run);
        queue.launch(kernel, test.keys().range());
        List<TestOutcome> results = test.outputs().stream().map(this::check).toList();
        for (TestOutcome.Kind kind : List.of(TestOutcome.Kind.FAIL, TestOutcome.Kind.LENIENT_PASS)) {
            List<TestOutcome> found =
                    results.stream().filter(result -> result.kind() == kind).toList();
            if (!found.isEmpty()) {
                String messages = found.stream().map(TestOutcome::message).collect(Collectors.joining("\n"));
                return new TestOutcome(kind, messages, found.get(0).location());
            }
        }
        return TestOutcome.PASS;
    }

    private TestOutcome check(Output output) {
        ByteBuffer actual = HostMemory.of(output.expected().layout().bytes());
        requireNonNull(reads.get(output.index())).accept(actual);
        TestOutcome result = Comparison.of(output, actual, isOnlyOutput(output), bench.isStrict());
        if (test.keys().expectsMismatch()) {
            result = result.passed()
                    ? TestOutcome.of(
                            TestOutcome.Kind.FAIL, "argument " + output.index() + " matched, despite expect_test_fail")
                    : TestOutcome.PASS;
        }
        return result.at(file + ":" + output.line());
    }

    private boolean isOnlyOutput(Output output) {
        return !test.inputs().containsKey(output.index());
    }

    private void setInput(int index, Argument input) {
        if (input instanceof Argument.Value value) {
            kernel.value(index, value.contents().toMemory(bench.random()));
        } else if (input instanceof Argument.Local local) {
            kernel.local(index, local.bytes());
        } else if (input instanceof Argument.Buffer buffer) {
            setBuffer(index, buffer.contents().toMemory(bench.random()));
        } else if (input instanceof Argument.Picture picture) {
            setImage(
                    index,
                    CL.CL_MEM_READ_ONLY,
                    picture.shape(),
                    picture.contents().toMemory(bench.random()));
        } else if (input instanceof Argument.Sampler sampler) {
            kernel.sampler(index, bench.create().sampler(sampler.normalized(), sampler.addressing(), sampler.filter()));
        } else {
            kernel.memory(index, null);
        }
    }

    private void setOutput(Output output) {
        Image.Shape shape = output.image();
        if (shape == null) {
            setBuffer(output.index(), Comparison.poison(output));
        } else {
            setImage(output.index(), CL.CL_MEM_WRITE_ONLY, shape, Comparison.poison(output));
        }
    }

    private void setBuffer(int index, ByteBuffer contents) {
        cl_mem buffer = bench.create().buffer(contents.remaining());
        kernel.memory(index, buffer);
        writes.add(() -> queue.write(buffer, contents));
        reads.put(index, actual -> queue.read(buffer, actual));
    }

    private void setImage(int index, long access, Image.Shape shape, ByteBuffer contents) {
        Image image = bench.create().image(access, shape);
        if (image.bytes() != contents.remaining()) {
            throw Abort.broken("%s:%d: the image at argument %d holds %d bytes, but its values make %d"
                    .formatted(file, test.line(), index, image.bytes(), contents.remaining()));
        }
        kernel.memory(index, image.memory());
        writes.add(() -> queue.write(image, contents));
        reads.put(index, actual -> queue.read(image, actual));
    }

    /** Like piglit, this looks at all three sizes whatever the number of dimensions. */
    private static void requireRoomFor(@Nullable List<Long> local, Device.Limits limits) {
        if (local == null) {
            return;
        }
        double items = 1;
        boolean fits = true;
        for (int dimension = 0;
                dimension < Math.min(local.size(), limits.workItemSizes().size());
                dimension++) {
            fits &= Long.compareUnsigned(
                            local.get(dimension), limits.workItemSizes().get(dimension))
                    <= 0;
            items *= (double) Math.max(local.get(dimension), 1);
        }
        if (!fits || items > (double) limits.workGroupSize()) {
            throw Abort.skip("local size %s exceeds the device's %s, or %d work-items in all"
                    .formatted(WorkRange.text(local), WorkRange.text(limits.workItemSizes()), limits.workGroupSize()));
        }
    }
}

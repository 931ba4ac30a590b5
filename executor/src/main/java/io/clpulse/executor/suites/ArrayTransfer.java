package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Resources;
import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.schemas.Names;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.cl_mem;

/** Writes an array, has a kernel reverse it as its type, and reads it, so that a write's fault cannot undo a read's. */
record ArrayTransfer(Direction judged, Element element) implements TestBody {
    private static final int LENGTH = 4096;

    enum Element {
        INT(4),
        UINT(4),
        LONG(8),
        ULONG(8),
        SHORT(2),
        USHORT(2),
        FLOAT(4),
        CHAR(1),
        UCHAR(1),
        STRUCT(8);

        private final int bytes;

        Element(int bytes) {
            this.bytes = bytes;
        }
    }

    @Override
    public List<Subtest> prepare(Workbench bench) {
        if ((element == Element.LONG || element == Element.ULONG)
                && !bench.device().hasLongs()) {
            throw Abort.skip("the device has no 64-bit integers");
        }
        return (element == Element.STRUCT ? Stream.of(1) : Stream.of(1, 2, 4, 8, 16))
                .map(width -> new Subtest(Names.of(element) + (width == 1 ? "" : width), own -> setUp(width, own)))
                .toList();
    }

    private Subtest.Pass setUp(int width, Workbench bench) {
        int stride = element.bytes * width;
        int bytes = stride * LENGTH;
        ByteBuffer data = element == Element.FLOAT || element == Element.STRUCT
                ? TestData.floats(bytes, bench.random())
                : HostMemory.random(bytes, bench.random());
        ByteBuffer reversed = HostMemory.of(bytes);
        for (int at = 0; at < bytes; at += stride) {
            reversed.put(bytes - stride - at, data, at, stride);
        }
        cl_mem input = bench.create().buffer(bytes);
        cl_mem output = bench.create().buffer(bytes);
        Kernel reverse = bench.create()
                .kernel(bench.sharedProgram(Resources.text("profiling.cl")), "reverse_" + Names.of(element))
                .memory(0, input)
                .memory(1, output)
                .value(2, width);
        return () -> {
            ByteBuffer actual = TestData.poisonFor(reversed);
            bench.queue().write(output, actual);
            CommandStamps write = bench.queue().write(input, data);
            bench.queue().launch(reverse, WorkRange.of(LENGTH));
            CommandStamps read = bench.queue().read(output, actual);
            TestData.requireEqual(reversed, actual);
            return StampCheck.judge(judged == Direction.READ ? read : write);
        };
    }
}

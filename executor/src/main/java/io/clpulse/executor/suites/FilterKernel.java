package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Resources;
import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Kernel;
import io.clpulse.executor.opencl.WorkRange;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** Launches a 3x3 blur over a grey picture. */
record FilterKernel() implements TestBody {
    private static final int SIDE = 256;
    private static final int PIXELS = SIDE * SIDE;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        return List.of(new Subtest("3x3 filter", FilterKernel::setUp));
    }

    private static Subtest.Pass setUp(Workbench bench) {
        ByteBuffer picture = HostMemory.random(PIXELS, bench.random());
        ByteBuffer expected = HostMemory.of(PIXELS);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            expected.put(pixel, blur(picture, pixel % SIDE, pixel / SIDE));
        }
        cl_mem input = bench.create().buffer(PIXELS);
        cl_mem output = bench.create().buffer(PIXELS);
        Kernel blur = bench.create()
                .kernel(bench.sharedProgram(Resources.text("profiling.cl")), "blur")
                .memory(0, input)
                .memory(1, output);
        bench.queue().write(input, picture);
        return () -> {
            ByteBuffer actual = TestData.poisonFor(expected);
            bench.queue().write(output, actual);
            CommandStamps launch = bench.queue().launch(blur, WorkRange.of(SIDE, SIDE));
            bench.queue().read(output, actual);
            TestData.requireWithin(1, "uchar", PIXELS, at -> expected.get(at) & 0xff, at -> actual.get(at) & 0xff);
            return StampCheck.judge(launch);
        };
    }

    private static byte blur(ByteBuffer picture, int x, int y) {
        int sum = 0;
        for (int down = -1; down <= 1; down++) {
            for (int right = -1; right <= 1; right++) {
                int weight = (2 - Math.abs(down)) * (2 - Math.abs(right));
                sum += weight * (picture.get(inside(y + down) * SIDE + inside(x + right)) & 0xff);
            }
        }
        return (byte) Math.round(sum / 16f);
    }

    private static int inside(int coordinate) {
        return Math.max(0, Math.min(SIDE - 1, coordinate));
    }
}

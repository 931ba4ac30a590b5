package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.Image;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** Moves an image one way by an image transfer, and the other way through a buffer. */
record ImageTransfer(Direction direction, Pixel pixel) implements TestBody {
    private static final int SIDE = 64;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        Pixel.requireImages(bench);
        return List.of(new Subtest(SIDE + "x" + SIDE, this::setUp));
    }

    private Subtest.Pass setUp(Workbench bench) {
        Image image = pixel.square(SIDE, bench);
        cl_mem buffer = bench.create().buffer(image.bytes());
        return () -> {
            ByteBuffer data = pixel.randomFor(image, bench);
            CommandStamps timing;
            if (direction == Direction.WRITE) {
                timing = bench.queue().write(image, data);
                bench.queue().copy(image, buffer);
                TestData.requireInBuffer(data, buffer, bench);
            } else {
                ByteBuffer actual = TestData.poisonFor(data);
                bench.queue().write(buffer, data);
                bench.queue().copy(buffer, image);
                timing = bench.queue().read(image, actual);
                TestData.requireEqual(data, actual);
            }
            return StampCheck.judge(timing);
        };
    }
}

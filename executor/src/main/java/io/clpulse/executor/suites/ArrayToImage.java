package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.Image;
import io.clpulse.executor.opencl.Timing;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.cl_mem;

/** Copies a buffer into an image. */
record ArrayToImage() implements TestBody {
    private static final int SIDE = 256;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        Pixel.requireImages(bench);
        return List.of(new Subtest(SIDE + "x" + SIDE, ArrayToImage::setUp));
    }

    private static Subtest.Pass setUp(Workbench bench) {
        Image image = Pixel.UCHAR.square(SIDE, bench);
        cl_mem buffer = bench.create().buffer(image.bytes());
        ByteBuffer data = Pixel.UCHAR.randomFor(image, bench);
        bench.queue().write(buffer, data);
        return () -> {
            ByteBuffer actual = Data.poisonFor(data);
            bench.queue().write(image, actual);
            Timing copy = bench.queue().copy(buffer, image);
            bench.queue().read(image, actual);
            Data.requireEqual(data, actual);
            return Stamps.judge(copy);
        };
    }
}

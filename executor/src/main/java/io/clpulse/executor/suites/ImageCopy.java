package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Subtest;
import io.clpulse.executor.framework.TestBody;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.CommandStamps;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Image;
import io.clpulse.executor.opencl.Image.Region;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Copies regions between images, which must leave the rest of the target untouched. */
record ImageCopy() implements TestBody {
    private static final int SIDE = 256;
    private static final int HALF = SIDE / 2;
    private static final int RANDOM_CASES = 16;

    @Override
    public List<Subtest> prepare(Workbench bench) {
        Pixel.requireImages(bench);
        Region whole = new Region(0, 0, SIDE, SIDE);
        Region first = new Region(0, 0, HALF, HALF);
        Region last = new Region(HALF, HALF, HALF, HALF);
        List<Subtest> subtests = new ArrayList<>(List.of(
                new Subtest("whole image", own -> setUp(whole, whole, own)),
                new Subtest("first quarter to last", own -> setUp(first, last, own)),
                new Subtest("last quarter to first", own -> setUp(last, first, own))));
        for (int number = 1; number <= RANDOM_CASES; number++) {
            subtests.add(new Subtest("random region " + number, ImageCopy::setUpAtRandom));
        }
        return subtests;
    }

    private static Subtest.Pass setUpAtRandom(Workbench bench) {
        Random random = bench.random();
        int width = random.nextInt(1, SIDE);
        int height = random.nextInt(1, SIDE);
        return setUp(anywhere(width, height, random), anywhere(width, height, random), bench);
    }

    private static Region anywhere(int width, int height, Random random) {
        return new Region(random.nextInt(SIDE - width + 1), random.nextInt(SIDE - height + 1), width, height);
    }

    private static Subtest.Pass setUp(Region from, Region to, Workbench bench) {
        Image source = Pixel.UCHAR.square(SIDE, bench);
        Image target = Pixel.UCHAR.square(SIDE, bench);
        ByteBuffer data = Pixel.UCHAR.randomFor(source, bench);
        ByteBuffer before = Pixel.UCHAR.randomFor(target, bench);
        ByteBuffer after = HostMemory.of(before.capacity()).put(0, before, 0, before.capacity());
        int pixelBytes = source.pixelBytes();
        for (int row = 0; row < from.height(); row++) {
            after.put(
                    ((to.y() + row) * SIDE + to.x()) * pixelBytes,
                    data,
                    ((from.y() + row) * SIDE + from.x()) * pixelBytes,
                    from.width() * pixelBytes);
        }
        bench.queue().write(source, data);
        return () -> {
            ByteBuffer actual = TestData.poisonFor(after);
            bench.queue().write(target, before);
            CommandStamps copy = bench.queue().copy(source, from, target, to);
            bench.queue().read(target, actual);
            TestData.requireEqual(after, actual);
            return StampCheck.judge(copy);
        };
    }
}

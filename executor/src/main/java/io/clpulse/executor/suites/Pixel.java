package io.clpulse.executor.suites;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.framework.Workbench;
import io.clpulse.executor.opencl.HostMemory;
import io.clpulse.executor.opencl.Image;
import java.nio.ByteBuffer;
import org.jocl.CL;

/** RGBA formats that every device with images must have. */
enum Pixel {
    FLOAT(CL.CL_FLOAT),
    CHAR(CL.CL_SIGNED_INT8),
    UCHAR(CL.CL_UNSIGNED_INT8);

    private final int channelType;

    Pixel(int channelType) {
        this.channelType = channelType;
    }

    static void requireImages(Workbench bench) {
        if (!bench.device().hasImages()) {
            throw Abort.skip("the device has no image support");
        }
    }

    Image square(int side, Workbench bench) {
        return bench.create().image(CL.CL_MEM_READ_WRITE, new Image.Shape(side, side, CL.CL_RGBA, channelType));
    }

    ByteBuffer randomFor(Image image, Workbench bench) {
        int bytes = (int) image.bytes();
        return this == FLOAT ? TestData.floats(bytes, bench.random()) : HostMemory.random(bytes, bench.random());
    }
}

package io.clpulse.executor.opencl;

import org.jocl.cl_mem;

/** A two-dimensional image on the device. */
public record Image(cl_mem memory, Shape shape, int pixelBytes) {
    /** The order and type are OpenCL's constants. */
    public record Shape(int width, int height, int channelOrder, int channelType) {}

    /** A rectangle of pixels. */
    public record Region(int x, int y, int width, int height) {
        long[] origin() {
            return new long[] {x, y, 0};
        }

        long[] extent() {
            return new long[] {width, height, 1};
        }
    }

    public long bytes() {
        return bytes(whole());
    }

    long bytes(Region region) {
        return (long) region.width() * region.height() * pixelBytes;
    }

    Region whole() {
        return new Region(0, 0, shape.width(), shape.height());
    }
}

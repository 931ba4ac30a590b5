package io.clpulse.executor.opencl;

import java.nio.ByteBuffer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_sampler;
import org.jspecify.annotations.Nullable;

/** A kernel and its arguments. Each setter returns the kernel. */
public record Kernel(
        cl_kernel handle, String name, @Nullable String buildId) {
    /** A null buffer is a null pointer. */
    public Kernel memory(int index, @Nullable cl_mem memory) {
        return set(index, Sizeof.cl_mem, memory == null ? null : Pointer.to(memory));
    }

    public Kernel value(int index, ByteBuffer value) {
        return set(index, value.remaining(), Pointer.toBuffer(value));
    }

    public Kernel value(int index, int value) {
        return set(index, Sizeof.cl_int, Pointer.to(new int[] {value}));
    }

    public Kernel value(int index, float value) {
        return set(index, Sizeof.cl_float, Pointer.to(new float[] {value}));
    }

    public Kernel local(int index, long bytes) {
        return set(index, bytes, null);
    }

    public Kernel sampler(int index, cl_sampler sampler) {
        return set(index, Sizeof.cl_sampler, Pointer.to(sampler));
    }

    private Kernel set(int index, long bytes, @Nullable Pointer value) {
        CL.clSetKernelArg(handle, index, bytes, value);
        return this;
    }
}

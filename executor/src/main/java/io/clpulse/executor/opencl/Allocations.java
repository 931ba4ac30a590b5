package io.clpulse.executor.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.avro.ProgramForm;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_image_format;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.jocl.cl_sampler;

/** Creates OpenCL objects, and releases them together in reverse order. */
public final class Allocations implements AutoCloseable {
    private final cl_context context;
    private final cl_device_id device;
    private final LongConsumer buildTimesNs;
    private final Consumer<BuildStep> builds;
    private final Map<cl_program, String> buildIds;
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private int memoryObjects;
    private long memoryBytes;

    /** The ids are those of all the context's programs. */
    Allocations(
            cl_context context,
            cl_device_id device,
            LongConsumer buildTimesNs,
            Consumer<BuildStep> builds,
            Map<cl_program, String> buildIds) {
        this.builds = builds;
        this.buildIds = buildIds;
        this.context = context;
        this.device = device;
        this.buildTimesNs = buildTimesNs;
    }

    public cl_mem buffer(long bytes) {
        return track(CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, null), bytes);
    }

    /** Access is one of CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY and CL_MEM_READ_WRITE. */
    @SuppressWarnings("deprecation")
    public Image image(long access, Image.Shape shape) {
        cl_image_format format = new cl_image_format();
        format.image_channel_order = shape.channelOrder();
        format.image_channel_data_type = shape.channelType();
        cl_mem memory = CL.clCreateImage2D(
                context, access, new cl_image_format[] {format}, shape.width(), shape.height(), 0, null, null);
        InfoQuery info =
                (parameter, size, value, returned) -> CL.clGetImageInfo(memory, parameter, size, value, returned);
        Image image = new Image(memory, shape, (int) info.number(CL.CL_IMAGE_ELEMENT_SIZE));
        track(memory, image.bytes());
        return image;
    }

    @SuppressWarnings("deprecation")
    public cl_sampler sampler(boolean normalized, int addressing, int filter) {
        cl_sampler sampler = CL.clCreateSampler(context, normalized, addressing, filter, null);
        releases.push(() -> CL.clReleaseSampler(sampler));
        return sampler;
    }

    public cl_program programFromSource(String source, String options) {
        String id = ContentHash.buildId(ContentHash.of(source.getBytes(UTF_8)), options);
        return build(
                CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, null),
                new BuildStep.Begun(id, ProgramForm.SOURCE, source, options));
    }

    public cl_program programFromBinary(byte[] binary, String options) {
        cl_device_id[] devices = {device};
        cl_program program;
        try {
            program = CL.clCreateProgramWithBinary(
                    context, 1, devices, new long[] {binary.length}, new byte[][] {binary}, new int[1], null);
        } catch (CLException e) {
            throw new BuildException(e, "");
        }
        String id = ContentHash.buildId(ContentHash.of(binary), options);
        return build(program, new BuildStep.Begun(id, ProgramForm.BINARY, "", options));
    }

    public Kernel kernel(cl_program program, String name) {
        cl_kernel kernel = CL.clCreateKernel(program, name, null);
        releases.push(() -> CL.clReleaseKernel(kernel));
        return new Kernel(kernel, name, buildIds.get(program));
    }

    /** The buffers and images made so far. */
    public int memoryObjects() {
        return memoryObjects;
    }

    /** Their size together, which is also the peak, as nothing is released early. */
    public long memoryBytes() {
        return memoryBytes;
    }

    @Override
    public void close() {
        while (!releases.isEmpty()) {
            releases.pop().run();
        }
    }

    private cl_mem track(cl_mem memory, long bytes) {
        releases.push(() -> CL.clReleaseMemObject(memory));
        memoryObjects++;
        memoryBytes += bytes;
        return memory;
    }

    private cl_program build(cl_program program, BuildStep.Begun begun) {
        buildIds.put(program, begun.id());
        releases.push(() -> {
            buildIds.remove(program);
            CL.clReleaseProgram(program);
        });
        InfoQuery ofBuild = (parameter, size, value, returned) ->
                CL.clGetProgramBuildInfo(program, device, parameter, size, value, returned);
        builds.accept(begun);
        long startNs = System.nanoTime();
        try {
            CL.clBuildProgram(program, 1, new cl_device_id[] {device}, begun.options(), null, null);
        } catch (CLException e) {
            String log = textIfAny(ofBuild, CL.CL_PROGRAM_BUILD_LOG);
            builds.accept(new BuildStep.Ended(e.getStatus(), log, null));
            throw new BuildException(e, log);
        }
        buildTimesNs.accept(System.nanoTime() - startNs);
        String kernels = textIfAny(
                (parameter, size, value, returned) -> CL.clGetProgramInfo(program, parameter, size, value, returned),
                CL.CL_PROGRAM_KERNEL_NAMES);
        builds.accept(new BuildStep.Ended(
                null, textIfAny(ofBuild, CL.CL_PROGRAM_BUILD_LOG), kernels.isEmpty() ? null : kernels));
        return program;
    }

    /** No test is to fail over what is only asked for the record. */
    private static String textIfAny(InfoQuery info, int parameter) {
        try {
            return info.text(parameter);
        } catch (CLException unanswered) {
            return "";
        }
    }
}

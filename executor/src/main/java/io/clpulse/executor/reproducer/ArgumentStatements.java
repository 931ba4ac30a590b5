package io.clpulse.executor.reproducer;

import static io.clpulse.executor.reproducer.CSource.CANNOT_RUN;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.schemas.Names;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that set a kernel's arguments, given the variables that hold the launch's memory. */
record ArgumentStatements(CSource c) {
    /** What holds one memory object. */
    record Holder(String variable, boolean isSvm, boolean isImage) {}

    /** The holder is null for an argument without memory. */
    void set(int position, CapturedLaunch.Parameter parameter, @Nullable Holder holder, String verdict) {
        CapturedArgument argument = parameter.argument();
        String sizeAndValue;
        if (argument instanceof CapturedArgument.SvmPointer pointer && holder != null) {
            set("clSetKernelArgSVMPointer", position, holder.variable() + " + " + pointer.offset(), parameter, verdict);
            return;
        } else if (argument instanceof CapturedArgument.Value value) {
            sizeAndValue = value.bytes().length + ", " + address(value.bytes(), parameter.declaration());
        } else if (argument instanceof CapturedArgument.Local local) {
            sizeAndValue = local.size() + ", NULL";
        } else if (argument instanceof CapturedArgument.Sampler sampler) {
            c.create(
                    CANNOT_RUN,
                    "cl_sampler sampler" + position,
                    "clCreateSampler",
                    "context, %s, 0x%x, 0x%x"
                            .formatted(
                                    sampler.normalized() ? "CL_TRUE" : "CL_FALSE",
                                    sampler.addressing(),
                                    sampler.filter()));
            sizeAndValue = "sizeof(cl_sampler), &sampler" + position;
        } else {
            sizeAndValue = "sizeof(cl_mem), " + (holder == null ? "NULL" : "&" + object(position, argument, holder));
        }
        set("clSetKernelArg", position, sizeAndValue, parameter, verdict);
    }

    /** The arguments of clCreateImage that describe it. */
    static String describe(CapturedArgument.Pixels image, @Nullable String buffer) {
        return "&(cl_image_format){0x%x, 0x%x},\n        &(cl_image_desc){0x%x, %d, %d, %d, %d, %d%s}, NULL"
                .formatted(
                        image.channelOrder(),
                        image.channelType(),
                        image.type(),
                        image.width(),
                        image.height(),
                        image.depth(),
                        image.arraySize(),
                        image.rowPitch(),
                        buffer == null ? "" : ", .buffer = " + buffer);
    }

    /** Empty unless the type is a built-in scalar, a vector of one, or a pointer to either. */
    static Optional<Scalar> scalarOf(CapturedLaunch.@Nullable Declaration declaration) {
        return Arrays.stream(Scalar.values())
                .filter(scalar -> declaration != null && declaration.type().matches(Names.of(scalar) + "\\d*\\*?"))
                .findFirst();
    }

    private void set(String call, int position, String value, CapturedLaunch.Parameter parameter, String verdict) {
        CapturedLaunch.Declaration declared = parameter.declaration();
        c.line(
                "check(%s(kernel, %d, %s), \"%s %d\", %s);%s",
                call,
                position,
                value,
                call,
                position,
                verdict,
                declared == null ? "" : " " + CSource.comment(declared.type() + " " + declared.name()));
    }

    private String object(int position, CapturedArgument argument, Holder holder) {
        if (argument instanceof CapturedArgument.Buffer buffer && (buffer.subBuffer() || holder.isSvm())) {
            return part(position, holder, buffer.offset(), buffer.size());
        }
        if (argument instanceof CapturedArgument.Pixels image && !holder.isImage()) {
            long size = Math.max(image.rowPitch(), image.width() * image.pixelBytes()) * Math.max(1, image.height());
            String buffer = image.offset() > 0 || holder.isSvm()
                    ? part(position, holder, image.offset(), size)
                    : holder.variable();
            c.create(CANNOT_RUN, "cl_mem view" + position, "clCreateImage", "context, 0, " + describe(image, buffer));
            return "view" + position;
        }
        return holder.variable();
    }

    private String part(int position, Holder holder, long offset, long size) {
        String declaration = "cl_mem part" + position;
        if (holder.isSvm()) {
            c.create(
                    CANNOT_RUN,
                    declaration,
                    "clCreateBuffer",
                    "context, CL_MEM_USE_HOST_PTR, %d, %s + %d".formatted(size, holder.variable(), offset));
        } else {
            c.create(
                    CANNOT_RUN,
                    declaration,
                    "clCreateSubBuffer",
                    "%s, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){%d, %d}"
                            .formatted(holder.variable(), offset, size));
        }
        return "part" + position;
    }

    /** In its declared type where that shows the same bits, and else as plain numbers. */
    private static String address(byte[] bytes, CapturedLaunch.@Nullable Declaration declaration) {
        Elements elements = Elements.of(bytes, scalarOf(declaration).orElse(null));
        String values =
                IntStream.range(0, elements.count()).mapToObj(elements::inC).collect(joining(", "));
        String type = "cl_" + Names.of(elements.scalar());
        return elements.count() == 1 ? "&(%s){%s}".formatted(type, values) : "(%s[]){%s}".formatted(type, values);
    }
}

package io.clpulse.executor.reproducer;

import static io.clpulse.executor.reproducer.CSource.CANNOT_RUN;
import static io.clpulse.executor.reproducer.CSource.FAULT;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.diagnosis.ExpectedMemory;
import io.clpulse.executor.diagnosis.Manifestation;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.executor.reproducer.ArgumentStatements.Holder;
import io.clpulse.schemas.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a launch's data, and the statements that make the launch and judge it, once {@code kernel} exists. */
final class LaunchStatements {
    private static final int ACCESS_FLAGS = 7;

    private final CSource c;
    private final Path folder;
    private final CapturedLaunch launch;
    private final Map<Integer, Stored> stored = new TreeMap<>();
    private final IdentityHashMap<ExpectedMemory, String> checkNames = new IdentityHashMap<>();

    /** A memory object, named after the first argument that leads to it. Only an image has pixels. */
    private record Stored(String name, CapturedMemory memory, CapturedArgument.@Nullable Pixels pixels) {
        Holder holder() {
            return new Holder(name, memory.kind() == CapturedMemory.Kind.SVM, pixels != null);
        }
    }

    LaunchStatements(CSource c, Path folder, CapturedLaunch launch) {
        this.c = c;
        this.folder = folder;
        this.launch = launch;
    }

    /** The index of the memory that an argument leads to, or -1. */
    static int memoryOf(CapturedArgument argument) {
        if (argument instanceof CapturedArgument.Buffer buffer) {
            return buffer.memory();
        }
        if (argument instanceof CapturedArgument.SvmPointer pointer) {
            return pointer.memory();
        }
        return argument instanceof CapturedArgument.Pixels pixels ? pixels.memory() : -1;
    }

    void write(Manifestation manifestation, Runnable beforeLaunch) throws IOException {
        c.create(CANNOT_RUN, "cl_command_queue queue", "clCreateCommandQueue", "context, device, 0");
        c.gap();
        for (int position = 0; position < launch.parameters().size(); position++) {
            allocate(position);
        }
        for (int position = 0; position < launch.parameters().size(); position++) {
            CapturedLaunch.Parameter parameter = launch.parameters().get(position);
            Stored object = stored.get(memoryOf(parameter.argument()));
            new ArgumentStatements(c).set(position, parameter, object == null ? null : object.holder(), CANNOT_RUN);
        }
        c.gap();
        if (manifestation instanceof Manifestation.WrongBytes wrong) {
            launchOnce(CANNOT_RUN, beforeLaunch);
            holdAgainstFiles(wrong.outputs());
        } else if (manifestation instanceof Manifestation.Varies varies) {
            repeat(varies, beforeLaunch);
        } else {
            launchOnce(FAULT, beforeLaunch);
        }
    }

    private void allocate(int position) throws IOException {
        CapturedArgument argument = launch.parameters().get(position).argument();
        int index = memoryOf(argument);
        if (index < 0 || stored.containsKey(index)) {
            return;
        }
        CapturedMemory memory = launch.memory().get(index);
        String name = "arg" + position;
        CapturedArgument.Pixels pixels =
                memory.kind() == CapturedMemory.Kind.IMAGE ? (CapturedArgument.Pixels) argument : null;
        stored.put(index, new Stored(name, memory, pixels));
        Reproducer.copy(requireNonNull(memory.before()), folder.resolve(name + ".bin"));
        c.line("void *%s_data = %s;", name, c.load(name + ".bin", memory.size()));
        String flags =
                switch ((int) (memory.flags() & ACCESS_FLAGS)) {
                    case 2 -> "CL_MEM_WRITE_ONLY";
                    case 4 -> "CL_MEM_READ_ONLY";
                    default -> "CL_MEM_READ_WRITE";
                };
        if (pixels != null) {
            String image = ArgumentStatements.describe(pixels, null);
            c.create(CANNOT_RUN, "cl_mem " + name, "clCreateImage", "context, " + flags + ", " + image);
        } else if (memory.kind() == CapturedMemory.Kind.SVM) {
            c.line("char *%s = clSVMAlloc(context, %s, %d, 0);", name, flags, memory.size());
            c.line("check(%s ? CL_SUCCESS : CL_OUT_OF_RESOURCES, \"clSVMAlloc\", CANNOT_RUN);", name);
        } else {
            c.create(
                    CANNOT_RUN,
                    "cl_mem " + name,
                    "clCreateBuffer",
                    "context, %s, %d, NULL".formatted(flags, memory.size()));
        }
    }

    private void launchOnce(String verdict, Runnable beforeLaunch) {
        stored.values().forEach(object -> transfer(object, "Write", object.name() + "_data"));
        WorkRange range = launch.range();
        c.line(
                "const size_t *offset = %s, *global = %s, *local = %s;",
                sizes(range.offset()), sizes(range.global()), sizes(range.local()));
        c.line("cl_event done;");
        beforeLaunch.run();
        c.call(
                verdict,
                "clEnqueueNDRangeKernel",
                "queue, kernel, %d, offset, global, local, 0, NULL, &done"
                        .formatted(range.global().size()));
        c.call(verdict, "clWaitForEvents", "1, &done");
        c.call(verdict, "clFinish", "queue");
    }

    private void holdAgainstFiles(List<ExpectedMemory> outputs) throws IOException {
        c.gap();
        for (ExpectedMemory output : outputs) {
            String name = nameOf(output);
            Files.write(folder.resolve(name + ".expected.bin"), output.expected());
            c.line("void *%s_expected = %s;", name, c.load(name + ".expected.bin", output.expected().length));
            prepare(output);
        }
        c.line("int wrong = 0;");
        for (ExpectedMemory output : outputs) {
            transfer(objectOf(output), "Read", nameOf(output) + "_got");
            compare(output);
        }
        c.open("if (wrong)");
        c.line("return FAULT;");
        c.close();
    }

    private void repeat(Manifestation.Varies varies, Runnable beforeLaunch) throws IOException {
        for (ExpectedMemory output : varies.outputs()) {
            c.line("void *%s_expected = malloc(%d);", nameOf(output), output.expected().length);
            prepare(output);
        }
        c.line("// Every launch starts from the same data, and must give what the first gave.");
        c.open("for (int launch = 0; launch < %d; launch++)".formatted(varies.repeats()));
        launchOnce(CANNOT_RUN, beforeLaunch);
        c.line("clReleaseEvent(done);");
        c.line("int wrong = 0;");
        for (ExpectedMemory output : varies.outputs()) {
            transfer(objectOf(output), "Read", nameOf(output) + "_got");
            c.open("if (launch == 0)");
            c.line("memcpy(%1$s_expected, %1$s_got, %2$d);", nameOf(output), output.expected().length);
            c.close();
            compare(output);
        }
        c.open("if (wrong)");
        c.line("printf(\"launch %%d differs from the first\\n\", launch + 1);");
        c.line("return FAULT;");
        c.close();
        c.close();
    }

    private void prepare(ExpectedMemory output) throws IOException {
        String name = nameOf(output);
        c.line("void *%s_got = malloc(%d);", name, output.expected().length);
        if (!output.ignored().isEmpty()) {
            int width = output.element().bytes();
            byte[] mask = new byte[output.expected().length / width];
            output.ignored().forEach(range -> Arrays.fill(mask, range.start() / width, range.end() / width, (byte) 1));
            Files.write(folder.resolve(name + ".ignored.bin"), mask);
            c.line("char *%s_ignored = %s;", name, c.load(name + ".ignored.bin", mask.length));
        }
    }

    private void compare(ExpectedMemory output) {
        Scalar element = output.element();
        String type = Names.of(element);
        String name = nameOf(output);
        int count = output.expected().length / element.bytes();
        if (element == Scalar.HALF) {
            c.use("half");
        }
        Map<String, String> blanks = Map.of(
                "NAME", type,
                "VALUE", element == Scalar.HALF ? "from_half" : "(long double)",
                "DIGITS", !element.isFloating() ? "20" : element == Scalar.DOUBLE ? "17" : "9");
        c.use("compare", blanks);
        if (output.anyOrder()) {
            c.use("order", blanks);
            c.line("// The elements may come in any order.");
            Stream.of("_got", "_expected")
                    .forEach(
                            side -> c.line("qsort(%s%s, %d, %d, order_%s);", name, side, count, element.bytes(), type));
        }
        c.line(
                "wrong |= differs_%s(%s, %s_got, %s_expected, %d, %s, %s, %s);",
                type,
                CSource.literal(output.label()),
                name,
                name,
                count,
                output.ignored().isEmpty() ? "NULL" : name + "_ignored",
                number(output.margin().absolute()),
                number(output.margin().relative()));
    }

    /** The direction is Read or Write. */
    private void transfer(Stored object, String direction, String host) {
        long size = object.memory().size();
        CapturedArgument.Pixels pixels = object.pixels();
        if (pixels != null) {
            String region = Stream.concat(
                            Stream.of(pixels.width(), pixels.height(), pixels.depth(), pixels.arraySize())
                                    .filter(extent -> extent > 0),
                            Stream.of(1L, 1L))
                    .limit(3)
                    .map(String::valueOf)
                    .collect(joining(", "));
            c.call(
                    CANNOT_RUN,
                    "clEnqueue" + direction + "Image",
                    "queue, %s, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){%s}, 0, 0, %s, 0, NULL, NULL"
                            .formatted(object.name(), region, host));
        } else if (object.holder().isSvm()) {
            String ends = direction.equals("Read") ? host + ", " + object.name() : object.name() + ", " + host;
            c.call(CANNOT_RUN, "clEnqueueSVMMemcpy", "queue, CL_TRUE, %s, %d, 0, NULL, NULL".formatted(ends, size));
        } else {
            c.call(
                    CANNOT_RUN,
                    "clEnqueue" + direction + "Buffer",
                    "queue, %s, CL_TRUE, 0, %d, %s, 0, NULL, NULL".formatted(object.name(), size, host));
        }
    }

    /** An array of structs is checked once for each type of member. */
    private String nameOf(ExpectedMemory output) {
        String name = objectOf(output).name();
        return checkNames.computeIfAbsent(
                output, key -> checkNames.containsValue(name) ? name + "_" + checkNames.size() : name);
    }

    private Stored objectOf(ExpectedMemory output) {
        return requireNonNull(stored.get(output.memory()));
    }

    private static String number(double value) {
        return Double.isInfinite(value) ? "INFINITY" : Double.toString(value);
    }

    private static String sizes(@Nullable List<Long> sizes) {
        return sizes == null || sizes.isEmpty()
                ? "NULL"
                : sizes.stream().map(Long::toUnsignedString).collect(joining(", ", "(size_t[]){", "}"));
    }
}

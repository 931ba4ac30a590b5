package io.clpulse.executor.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.clpulse.executor.capture.CapturedArgument;
import io.clpulse.executor.capture.CapturedBytes;
import io.clpulse.executor.capture.CapturedLaunch;
import io.clpulse.executor.capture.CapturedLaunch.Declaration;
import io.clpulse.executor.capture.CapturedLaunch.Parameter;
import io.clpulse.executor.capture.CapturedMemory;
import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.diagnosis.Rounding.Precision;
import io.clpulse.executor.opencl.WorkRange;
import io.clpulse.executor.piglit.Scalar;
import io.clpulse.executor.replay.Regimen;
import io.clpulse.executor.replay.ReplayFiles;
import io.clpulse.executor.replay.ReplayResult;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jocl.CL;

/** Finds the argument and the type of a launch's memory objects, asking a compiler where it must. */
final class LaunchOutputs {
    /** Minus one by two is 0 if signed, has the top bit if floating, and is large if unsigned. */
    private static final String PROBE = """

            kernel void clpulse_probe(global uchar *clpulse_out) {
                *(global uint2 *)clpulse_out = (uint2)((uint)sizeof(%1$s), (uint)vec_step(%1$s));
                *(global %1$s *)(clpulse_out + 128) = (%1$s)(-1) / (%1$s)(2);
            }
            """;

    private static final int PROBE_VALUE_AT = 128;
    private static final Declaration UNDECLARED = new Declaration("", "void*", 0, 0, 0);

    private final Docket docket;
    private final Map<CapturedProgram, DeclaredTypes> types = new HashMap<>();
    private final Map<ProgramKernel, KernelText> texts = new HashMap<>();
    private final Map<ProgramKernel, List<Declaration>> declarations = new HashMap<>();

    private record ProgramKernel(CapturedProgram program, String kernel) {
        ProgramKernel(CapturedLaunch launch) {
            this(requireNonNull(launch.program()), launch.kernel());
        }
    }

    LaunchOutputs(Docket docket) {
        this.docket = docket;
    }

    KernelText text(CapturedLaunch launch) {
        return texts.computeIfAbsent(new ProgramKernel(launch), key -> KernelText.of(key.program(), key.kernel()));
    }

    /** The two are contents after the launch. Of several arguments, the one is taken in which they first differ. */
    LaunchOutput of(CapturedLaunch launch, int memory, byte[] expected, byte[] got) {
        byte[] before = before(launch, memory);
        int position = argument(launch, memory, Math.max(Arrays.mismatch(expected, got), 0));
        CapturedArgument argument = launch.parameters().get(position).argument();
        MemoryType type = type(launch, position, before, expected);
        boolean floats = type.fields().stream().anyMatch(field -> field.scalar().isFloating());
        KernelText text = text(launch);
        boolean sums = text.usesAtomics() && (floats || type.guesses().stream().anyMatch(Scalar::isFloating));
        Rounding rounding = new Rounding(
                precision(launch, floats, sums),
                sums ? inputMagnitude(launch) : 0,
                argument instanceof CapturedArgument.Pixels && text.usesFloats());
        return new LaunchOutput(memory, position, label(launch, position), origin(argument), type, rounding, before);
    }

    /** The memory's type if it is read as floating-point numbers of one kind. */
    Optional<Scalar> floatingInput(CapturedLaunch launch, int memory, byte[] before) {
        MemoryType type = type(launch, argument(launch, memory, 0), before, before);
        return Optional.of(type.scalar())
                .filter(scalar -> scalar.isFloating() && type.fields().size() == 1);
    }

    String label(CapturedLaunch launch, int position) {
        String name = declaration(launch, position).name();
        return "argument " + position + (name.isEmpty() ? "" : " (" + name + ")");
    }

    int argument(CapturedLaunch launch, int memory, long at) {
        List<Parameter> parameters = launch.parameters();
        return IntStream.range(0, parameters.size())
                .filter(position -> memory(parameters.get(position).argument()) == memory)
                .boxed()
                .min(Comparator.<Integer, Boolean>comparing(
                                position -> !covers(parameters.get(position).argument(), at))
                        .thenComparing(position ->
                                (declaration(launch, position).qualifiers() & CL.CL_KERNEL_ARG_TYPE_CONST) != 0))
                .orElse(0);
    }

    static byte[] before(CapturedLaunch launch, int memory) {
        return ReplayFiles.read(requireNonNull(launch.memory().get(memory).before()));
    }

    private Precision precision(CapturedLaunch launch, boolean floats, boolean sums) {
        KernelText text = text(launch);
        List<CapturedArgument> arguments =
                launch.parameters().stream().map(Parameter::argument).toList();
        boolean linear = text.filters()
                || arguments.stream()
                        .anyMatch(each -> each instanceof CapturedArgument.Sampler sampler
                                && sampler.filter() == CL.CL_FILTER_LINEAR);
        if (linear && arguments.stream().anyMatch(CapturedArgument.Pixels.class::isInstance)) {
            return Precision.FILTERED;
        }
        if (!floats && !text.usesFloats()) {
            return Precision.INTEGER;
        }
        return text.relaxed() || sums ? Precision.RELAXED : Precision.STANDARD;
    }

    private double inputMagnitude(CapturedLaunch launch) {
        double sum = 0;
        for (int memory = 0; memory < launch.memory().size(); memory++) {
            CapturedMemory each = launch.memory().get(memory);
            if (Objects.equals(each.before(), each.after())) {
                byte[] content = before(launch, memory);
                ByteBuffer values = Slots.view(content);
                sum += floatingInput(launch, memory, content)
                        .map(scalar -> IntStream.range(0, content.length / scalar.bytes())
                                .mapToDouble(slot -> Math.abs(scalar.floating(scalar.get(values, slot))))
                                .filter(Double::isFinite)
                                .sum())
                        .orElse(0.0);
            }
        }
        return sum;
    }

    private MemoryType type(CapturedLaunch launch, int position, byte[] before, byte[] after) {
        CapturedArgument argument = launch.parameters().get(position).argument();
        if (argument instanceof CapturedArgument.Pixels pixels) {
            return MemoryType.of(channel(pixels.channelType()), 1);
        }
        CapturedProgram program = requireNonNull(launch.program());
        Declaration declaration = declaration(launch, position);
        String name = declaration
                .type()
                .replaceAll("\\b(const|volatile|restrict|(__)?global)\\b|\\*", "")
                .strip();
        if (name.matches("u?char|unsigned char|void")) {
            return GuessedTypes.of(declaration.name(), program.options(), before, after);
        }
        Optional<MemoryType> declared = types.computeIfAbsent(
                        program, key -> new DeclaredTypes(KernelText.source(key), type -> probe(launch, key, type)))
                .resolve(name);
        if (declared.isEmpty()) {
            MemoryType guess = GuessedTypes.of("", "", before, after);
            return new MemoryType(guess.name(), guess.fields(), guess.guesses(), true);
        }
        MemoryType type = declared.get().from(origin(argument));
        return type.scalar().isFloating() || type.scalar().bytes() < Float.BYTES
                ? type
                : type.orElse(GuessedTypes.floating(before, after));
    }

    private Declaration declaration(CapturedLaunch launch, int position) {
        Declaration captured = launch.parameters().get(position).declaration();
        if (captured != null) {
            return captured;
        }
        List<Declaration> asked = declarations.computeIfAbsent(
                new ProgramKernel(launch),
                key -> docket.trusted().declarations(launch, key.program()) instanceof ReplayResult.Declared declared
                        ? declared.declarations()
                        : List.of());
        return position < asked.size() ? asked.get(position) : UNDECLARED;
    }

    private Optional<MemoryType> probe(CapturedLaunch launch, CapturedProgram program, String name) {
        CapturedBytes code = program.code();
        if (program.form() != CapturedProgram.Form.SOURCE || code == null) {
            return Optional.empty();
        }
        String source = new String(ReplayFiles.read(code), UTF_8);
        CapturedProgram probing = new CapturedProgram(
                program.form(),
                docket.files().store((source + PROBE.formatted(name)).getBytes(UTF_8)),
                program.options(),
                program.headers(),
                List.of(),
                Map.of(),
                null);
        CapturedBytes zeros = docket.files().store(new byte[2 * PROBE_VALUE_AT]);
        CapturedLaunch probe = new CapturedLaunch(
                launch.index(),
                launch.call(),
                launch.device(),
                launch.ending(),
                launch.number(),
                probing,
                "clpulse_probe",
                new WorkRange(List.of(1L), List.of(1L), null),
                List.of(new Parameter(new CapturedArgument.Buffer(0, 0, zeros.size(), false), null)),
                List.of(new CapturedMemory(CapturedMemory.Kind.BUFFER, zeros.size(), 0, zeros, null)),
                null,
                0);
        if (!(docket.replay(docket.trusted(), probe, Regimen.AS_CAPTURED) instanceof ReplayResult.Finished done)) {
            return Optional.empty();
        }
        ByteBuffer answer =
                Slots.view(ReplayFiles.read(done.samples().get(0).outputs().get(0)));
        int lanes = Math.max(answer.getInt(Integer.BYTES), 1);
        int bytes = answer.getInt(0) / lanes;
        byte top = answer.get(PROBE_VALUE_AT + Math.min(Math.max(bytes, 1), Long.BYTES) - 1);
        return Arrays.stream(Scalar.values())
                .filter(scalar -> scalar.bytes() == bytes
                        && (top < 0 ? scalar.isFloating() : !scalar.isFloating() && scalar.isSigned() == (top == 0)))
                .findFirst()
                .map(scalar ->
                        MemoryType.of(scalar, lanes == 4 && mayBeThree(scalar, name, source, program) ? 3 : lanes));
    }

    /** The compiler gives vectors of three and of four the same size and step. */
    private static boolean mayBeThree(Scalar scalar, String name, String source, CapturedProgram program) {
        String three = DiagnosisWords.name(scalar) + "3";
        return program.options().contains("=" + three)
                || Pattern.compile("typedef\\s+" + three + "\\s+" + name + "\\b|#define\\s+\\w+\\s+" + three + "\\b")
                        .matcher(source)
                        .find();
    }

    private static Scalar channel(int type) {
        return switch (type) {
            case CL.CL_FLOAT -> Scalar.FLOAT;
            case CL.CL_HALF_FLOAT -> Scalar.HALF;
            case CL.CL_SNORM_INT8, CL.CL_SIGNED_INT8 -> Scalar.CHAR;
            case CL.CL_SNORM_INT16, CL.CL_SIGNED_INT16 -> Scalar.SHORT;
            case CL.CL_UNORM_INT16, CL.CL_UNSIGNED_INT16 -> Scalar.USHORT;
            case CL.CL_SIGNED_INT32 -> Scalar.INT;
            case CL.CL_UNSIGNED_INT32 -> Scalar.UINT;
            default -> Scalar.UCHAR;
        };
    }

    private static int memory(CapturedArgument argument) {
        if (argument instanceof CapturedArgument.Buffer buffer) {
            return buffer.memory();
        }
        if (argument instanceof CapturedArgument.SvmPointer pointer) {
            return pointer.memory();
        }
        return argument instanceof CapturedArgument.Pixels pixels ? pixels.memory() : -1;
    }

    private static long origin(CapturedArgument argument) {
        if (argument instanceof CapturedArgument.Buffer buffer) {
            return buffer.offset();
        }
        return argument instanceof CapturedArgument.SvmPointer pointer ? pointer.offset() : 0;
    }

    private static boolean covers(CapturedArgument argument, long at) {
        return at >= origin(argument)
                && !(argument instanceof CapturedArgument.Buffer buffer && at >= buffer.offset() + buffer.size());
    }
}

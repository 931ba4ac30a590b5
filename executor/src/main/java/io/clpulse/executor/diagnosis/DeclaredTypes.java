package io.clpulse.executor.diagnosis;

import io.clpulse.executor.diagnosis.MemoryType.Field;
import io.clpulse.executor.piglit.Scalar;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Resolves the type names of one program: OpenCL's own, typedefs of those, and structs of any of them. */
final class DeclaredTypes {
    private static final Pattern BUILT_IN =
            Pattern.compile("(u?char|u?short|u?int|u?long|half|float|double)(2|3|4|8|16)?");
    private static final Pattern MEMBERS = Pattern.compile("(?s)\\s*((?:struct |unsigned )?\\w+)\\s+(.+)");
    private static final Pattern MEMBER = Pattern.compile("\\s*\\w+\\s*(?:\\[\\s*(\\d{1,4})\\s*]\\s*)?");
    private static final int MAX_STRUCT_BYTES = 1 << 16;

    private final String source;
    private final Function<String, Optional<MemoryType>> compiler;
    private final Map<String, Optional<MemoryType>> known = new HashMap<>();

    /** The compiler is asked about a name that is not built in, and knows only scalars and vectors. */
    DeclaredTypes(String source, Function<String, Optional<MemoryType>> compiler) {
        this.source = KernelText.withoutComments(source).replaceAll("[ \\t]+", " ");
        this.compiler = compiler;
    }

    static Optional<MemoryType> builtIn(String name) {
        Matcher parts = BUILT_IN.matcher(name.replace("unsigned ", "u").replaceFirst("^atomic_", ""));
        return parts.matches()
                ? Optional.of(MemoryType.of(
                        Scalar.valueOf(parts.group(1).toUpperCase(Locale.ROOT)),
                        parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }

    Optional<MemoryType> resolve(String name) {
        // Empty at first, which ends a struct that names itself.
        if (known.putIfAbsent(name, Optional.empty()) == null) {
            known.put(name, builtIn(name).or(() -> probed(name)).or(() -> struct(name)));
        }
        return known.getOrDefault(name, Optional.empty());
    }

    private Optional<MemoryType> probed(String name) {
        boolean onlyStruct = !bodies(name).isEmpty()
                && !Pattern.compile("typedef [\\w ]+ " + Pattern.quote(name) + " ?;")
                        .matcher(source)
                        .find();
        return onlyStruct || !name.matches("\\w+") ? Optional.empty() : compiler.apply(name);
    }

    private List<String> bodies(String name) {
        String own = Pattern.quote(name.replaceFirst("^struct ", ""));
        return Stream.of(
                        "struct\\s+" + own + "\\s*\\{([^{}]*)}",
                        "typedef\\s+struct\\s*\\w*\\s*\\{([^{}]*)}\\s*" + own + "\\s*;")
                .flatMap(pattern -> Pattern.compile(pattern).matcher(source).results())
                .map(found -> found.group(1).strip())
                .distinct()
                .toList();
    }

    /** Only one with a single definition, whose members lie at their natural alignment. */
    private Optional<MemoryType> struct(String name) {
        List<String> bodies = bodies(name);
        if (bodies.size() != 1 || source.matches("(?s).*(\\b_*(packed|aligned)_*\\b|pragma pack).*")) {
            return Optional.empty();
        }
        Map<Scalar, BitSet> offsets = new LinkedHashMap<>();
        int size = 0;
        int widest = 1;
        for (String declaration : bodies.get(0).split(";", 0)) {
            Matcher members = MEMBERS.matcher(declaration.replace("volatile ", ""));
            MemoryType type = members.matches() ? resolve(members.group(1)).orElse(null) : null;
            // The alignment of an inner struct is not kept.
            if (type == null || builtIn(type.name()).isEmpty()) {
                return Optional.empty();
            }
            widest = Math.max(widest, type.stride());
            for (String declarator : members.group(2).split(",", -1)) {
                Matcher member = MEMBER.matcher(declarator);
                if (!member.matches() || size > MAX_STRUCT_BYTES) {
                    return Optional.empty();
                }
                size = place(type, member.group(1) == null ? 1 : Integer.parseInt(member.group(1)), size, offsets);
            }
        }
        int stride = roundUp(size, widest);
        List<Field> fields = offsets.entrySet().stream()
                .map(each -> new Field(each.getKey(), stride, each.getValue()))
                .toList();
        return fields.isEmpty() ? Optional.empty() : Optional.of(new MemoryType(name, fields, List.of(), false));
    }

    private static int place(MemoryType type, int count, int size, Map<Scalar, BitSet> offsets) {
        int start = roundUp(size, type.stride());
        for (int item = 0; item < count; item++) {
            int at = start + item * type.stride();
            BitSet own = offsets.computeIfAbsent(type.scalar(), scalar -> new BitSet());
            type.fields().get(0).offsets().stream().forEach(offset -> own.set(at + offset));
        }
        return start + count * type.stride();
    }

    private static int roundUp(int size, int unit) {
        return (size + unit - 1) / unit * unit;
    }
}

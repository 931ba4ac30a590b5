package io.clpulse.schemas;

import io.clpulse.schemas.Unread.Loss;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the bytes of a later schema as today's. Avro's own resolution fails at an unknown union branch, does not
 * tell what it has dropped, and believes any schema. Here, work is bounded by the length of the value times the depth
 * of the schema. It is immutable.
 */
final class Translation {
    /** On a record of a payload: no outcome depends on it. */
    static final String IGNORABLE = "ignorable";
    /** On an enum: for each added symbol, the earlier one that means the same for a run's outcome. */
    static final String READ_AS = "read_as";

    private static final int DEEPEST = 20;
    private static final int MOST_TYPES = 10_000;
    private static final int LONGEST_NAME = 100;
    private static final Set<String> DECIDING_ENUMS = Set.of("Status", "Severity", "Ending");
    /** The payloads that say nothing, and their bytes. */
    private static final Map<String, byte[]> STAND_INS = Map.of("Heartbeat", new byte[0], "TestSummaries", new byte[1]);

    private static final Step NOTHING = pass -> {};

    private final long fingerprint;
    private final Step root;
    private int types;

    private interface Step {
        void run(Pass pass) throws UndecodableException;
    }

    /** One value on its way through. */
    final class Pass {
        private final AvroCursor in = new AvroCursor();
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final byte[] number = new byte[Long.BYTES + 2];
        private @Nullable Unread unread;
        private boolean standsIn;

        byte[] bytes() {
            return out.toByteArray();
        }

        @Nullable
        Unread unread() {
            return unread;
        }

        /** Whether the payload is of an unknown kind. */
        boolean standsIn() {
            return standsIn;
        }

        private void write(long value) {
            out.write(number, 0, BinaryData.encodeLong(value, number, 0));
        }

        private void note(Loss loss, String what) {
            if (unread == null || loss.compareTo(unread.loss()) > 0) {
                unread = new Unread(loss, what, fingerprint);
            }
        }
    }

    /** Throws an IllegalArgumentException for a schema that is incompatible, or past a limit. */
    Translation(Schema later, Schema today, long fingerprint) {
        this.fingerprint = fingerprint;
        this.root = translate(later, today, 0);
    }

    /** The result has no header. */
    Pass apply(byte[] value, int start) throws UndecodableException {
        Pass pass = new Pass();
        pass.in.reset(value, start);
        root.run(pass);
        if (!pass.in.readWholeValue()) {
            throw damage();
        }
        return pass;
    }

    private Step translate(Schema later, Schema today, int depth) {
        count(depth);
        require(
                later.getFullName().equals(today.getFullName()) || (later.isUnion() && today.isUnion()),
                "%s has become %s".formatted(today.getName(), nameOf(later)));
        require(later.getType() == today.getType(), today.getName() + " has another type");
        return switch (later.getType()) {
            case RECORD -> record(later, today, depth);
            case UNION -> union(later, today, depth);
            case ENUM -> symbol(later, today);
            case ARRAY -> blocks(translate(later.getElementType(), today.getElementType(), depth + 1), true);
            case MAP ->
                blocks(
                        sequence(List.of(
                                copied(pass -> pass.in.skipBytes()),
                                translate(later.getValueType(), today.getValueType(), depth + 1))),
                        true);
            default -> copied(skip(later, depth));
        };
    }

    private Step record(Schema later, Schema today, int depth) {
        List<Step> steps = new ArrayList<>();
        int next = 0;
        for (Field field : later.getFields()) {
            Field known = today.getField(field.name());
            if (known == null) {
                steps.add(dropped(skip(field.schema(), depth + 1), "the field " + clipped(field.name())));
                continue;
            }
            require(known.pos() >= next, "the fields of " + today.getName() + " have another order");
            today.getFields().subList(next, known.pos()).forEach(absent -> steps.add(defaultOf(absent)));
            steps.add(translate(field.schema(), known.schema(), depth + 1));
            next = known.pos() + 1;
        }
        today.getFields().stream().skip(next).forEach(absent -> steps.add(defaultOf(absent)));
        return sequence(steps);
    }

    private Step union(Schema later, Schema today, int depth) {
        List<Step> branches = new ArrayList<>();
        for (Schema branch : later.getTypes()) {
            Integer index = today.getIndexNamed(branch.getFullName());
            branches.add(
                    index == null
                            ? unknownBranch(branch, today, skip(branch, depth + 1))
                            : sequence(List.of(
                                    pass -> pass.write(index),
                                    translate(branch, today.getTypes().get(index), depth + 1))));
        }
        return choice(branches);
    }

    private static Step unknownBranch(Schema branch, Schema today, Step skip) {
        String what = "the kind " + nameOf(branch);
        Loss loss = Boolean.TRUE.equals(branch.getObjectProp(IGNORABLE)) ? Loss.RECORD : Loss.OUTCOME;
        for (int index = 0; index < today.getTypes().size(); index++) {
            int place = index;
            byte[] standIn = STAND_INS.get(today.getTypes().get(index).getName());
            if (standIn != null) {
                return pass -> {
                    skip.run(pass);
                    pass.write(place);
                    pass.out.writeBytes(standIn);
                    pass.standsIn = true;
                    pass.note(loss, what);
                };
            }
        }
        Integer nothing = today.getIndexNamed("null");
        return nothing == null
                ? refusal(what)
                : pass -> {
                    skip.run(pass);
                    pass.write(nothing);
                    pass.note(loss, what);
                };
    }

    private Step symbol(Schema later, Schema today) {
        Map<?, ?> meanings = later.getObjectProp(READ_AS) instanceof Map<?, ?> stated ? stated : Map.of();
        List<Step> symbols = new ArrayList<>();
        for (String symbol : later.getEnumSymbols()) {
            count(0);
            String what = "the %s %s".formatted(today.getName(), clipped(symbol));
            if (today.hasEnumSymbol(symbol)) {
                int ordinal = today.getEnumOrdinal(symbol);
                symbols.add(pass -> pass.write(ordinal));
            } else if (meanings.get(symbol) instanceof String meaning && today.hasEnumSymbol(meaning)) {
                symbols.add(replaced(today.getEnumOrdinal(meaning), Loss.DETAIL, what));
            } else {
                Loss loss = DECIDING_ENUMS.contains(today.getName()) ? Loss.OUTCOME : Loss.RECORD;
                symbols.add(replaced(today.getEnumOrdinal(today.getEnumDefault()), loss, what));
            }
        }
        return choice(symbols);
    }

    private Step skip(Schema type, int depth) {
        count(depth);
        return switch (type.getType()) {
            case NULL -> NOTHING;
            case BOOLEAN -> fixed(1);
            case FLOAT -> fixed(Float.BYTES);
            case DOUBLE -> fixed(Double.BYTES);
            case FIXED -> fixed(type.getFixedSize());
            case INT, LONG, ENUM -> pass -> pass.in.readLong();
            case STRING, BYTES -> pass -> pass.in.skipBytes();
            case ARRAY -> blocks(skip(type.getElementType(), depth + 1), false);
            case MAP ->
                blocks(sequence(List.of(pass -> pass.in.skipBytes(), skip(type.getValueType(), depth + 1))), false);
            case UNION ->
                choice(type.getTypes().stream()
                        .map(branch -> skip(branch, depth + 1))
                        .toList());
            case RECORD ->
                sequence(type.getFields().stream()
                        .map(field -> skip(field.schema(), depth + 1))
                        .toList());
        };
    }

    /** A type counts each time it is used, so this also ends a schema that holds itself or doubles at each level. */
    private void count(int depth) {
        require(depth <= DEEPEST, "it is nested more than " + DEEPEST + " deep");
        require(++types <= MOST_TYPES, "it has more than " + MOST_TYPES + " types and symbols");
    }

    private static Step fixed(int bytes) {
        return bytes == 0 ? NOTHING : pass -> pass.in.skip(bytes);
    }

    private static Step sequence(List<Step> all) {
        Step[] steps = all.stream().filter(step -> !NOTHING.equals(step)).toArray(Step[]::new);
        return steps.length == 0
                ? NOTHING
                : pass -> {
                    for (Step step : steps) {
                        step.run(pass);
                        if (pass.in.isDamaged()) {
                            throw damage();
                        }
                    }
                };
    }

    private static Step choice(List<Step> steps) {
        require(!steps.isEmpty(), "it has an empty union or enum");
        return pass -> steps.get(pass.in.readIndex(steps.size())).run(pass);
    }

    /** Of an array or a map. */
    private static Step blocks(Step item, boolean kept) {
        return pass -> {
            long items;
            do {
                items = pass.in.readLong();
                if (items < 0) {
                    items = -items;
                    pass.in.readLong();
                }
                if (kept) {
                    pass.write(items);
                }
                for (long index = 0; index < items; index++) {
                    int before = pass.in.position();
                    item.run(pass);
                    // Items of no bytes could be claimed without end.
                    if (pass.in.isDamaged() || pass.in.position() == before) {
                        throw damage();
                    }
                }
            } while (items != 0);
        };
    }

    private static Step copied(Step skip) {
        return pass -> {
            int start = pass.in.position();
            skip.run(pass);
            pass.out.write(pass.in.bytes(), start, pass.in.position() - start);
        };
    }

    /** An added field's default is null, false or 0, all of which are zero bytes. Those are no loss. */
    private static Step dropped(Step skip, String what) {
        return NOTHING.equals(skip)
                ? NOTHING
                : pass -> {
                    int start = pass.in.position();
                    skip.run(pass);
                    for (int at = start; at < pass.in.position(); at++) {
                        if (pass.in.bytes()[at] != 0) {
                            pass.note(Loss.DETAIL, what);
                            return;
                        }
                    }
                };
    }

    private static Step replaced(int ordinal, Loss loss, String what) {
        return pass -> {
            pass.write(ordinal);
            pass.note(loss, what);
        };
    }

    private static Step refusal(String what) {
        return pass -> {
            throw UndecodableException.ofLaterRelease(what);
        };
    }

    private static Step defaultOf(Field absent) {
        require(absent.hasDefaultValue(), "it lacks the field " + absent.name());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            new GenericDatumWriter<>(absent.schema())
                    .write(
                            GenericData.get().getDefaultValue(absent),
                            EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] encoded = bytes.toByteArray();
        return pass -> pass.out.writeBytes(encoded);
    }

    private static UndecodableException damage() {
        return new UndecodableException("damaged: it does not follow the schema that it names", null);
    }

    private static String nameOf(Schema type) {
        return clipped(type.getName());
    }

    private static String clipped(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}

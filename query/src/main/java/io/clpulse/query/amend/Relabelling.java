package io.clpulse.query.amend;

import io.clpulse.processors.run.LabelRules;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/**
 * The labels that runs are to get, and those that they are to lose. Others stay as they are.
 *
 * @param values a position is a Long, and any other a String
 */
public record Relabelling(Map<Field, Object> values, Set<Field> cleared) {
    private static final int LONGEST_VALUE = 1000;

    /** A label that can be changed, named as in RunInfo. */
    public enum Field {
        SUITE,
        DEVICE,
        REVISION,
        POSITION,
        BRANCH,
        JOB,
        BASE
    }

    public Relabelling {
        values = Map.copyOf(values);
        cleared = Set.copyOf(cleared);
        if (values.isEmpty() && cleared.isEmpty()) {
            throw new InputException("nothing to change; give a label a value, or clear one");
        }
        for (Map.Entry<Field, Object> value : values.entrySet()) {
            String name = Names.of(value.getKey());
            if (cleared.contains(value.getKey())) {
                throw new InputException("the %s cannot be both set and cleared".formatted(name));
            }
            if (value.getValue().toString().isBlank()) {
                throw new InputException("the new %s is empty; to take a label away, clear it".formatted(name));
            }
            if (value.getValue().toString().length() > LONGEST_VALUE) {
                throw new InputException("the new %s is longer than %d characters".formatted(name, LONGEST_VALUE));
            }
        }
    }

    /** Takes the labels that are not null. */
    public static Relabelling of(RunInfo labels, Set<Field> cleared) {
        Map<Field, Object> values = new EnumMap<>(Field.class);
        for (Field field : Field.values()) {
            Object value = labels.get(Names.of(field));
            if (value != null) {
                values.put(field, value);
            }
        }
        return new Relabelling(values, cleared);
    }

    /** A run whose branch is left alone stays on or off the main one, whatever the rules have become. */
    RunInfo applyTo(RunInfo before, LabelRules rules) {
        RunInfo after = RunInfos.merge(before, new RunInfo());
        values.forEach((field, value) -> after.put(Names.of(field), value));
        cleared.forEach(field -> after.put(Names.of(field), null));
        boolean movesBranch = values.containsKey(Field.BRANCH) || cleared.contains(Field.BRANCH);
        return movesBranch ? rules.apply(after) : rules.withAlias(after);
    }
}

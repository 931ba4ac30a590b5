package io.clpulse.executor.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a command's environment differs from ours. No name is both set and removed. */
public record Variables(Map<String, String> set, Set<String> removed) {
    public static final Variables NONE = new Variables(Map.of(), Set.of());

    public Variables {
        set = Map.copyOf(set);
        removed = Set.copyOf(removed);
    }

    /** Sets one variable, or removes it if the value is null. */
    public static Variables of(String name, @Nullable String value) {
        return value == null ? new Variables(Map.of(), Set.of(name)) : new Variables(Map.of(name, value), Set.of());
    }

    Optional<String> valueOf(String name, Map<String, String> inherited) {
        return removed.contains(name)
                ? Optional.empty()
                : Optional.ofNullable(set.getOrDefault(name, inherited.get(name)));
    }

    public void applyTo(Map<String, String> environment) {
        environment.keySet().removeAll(removed);
        environment.putAll(set);
    }

    /** These changes and then the later ones. */
    public Variables then(Variables later) {
        Map<String, String> values = new HashMap<>(set);
        later.applyTo(values);
        Set<String> gone = new HashSet<>(removed);
        gone.addAll(later.removed);
        gone.removeAll(values.keySet());
        return new Variables(values, gone);
    }
}

package io.clpulse.executor.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a plan's names apart, so that no entry hides another's failure. Entries for different devices may share one. */
public final class EntryNames {
    private static final String ANY_DEVICE = "";

    private final Map<String, Set<String>> deviceTypes = new HashMap<>();
    private final Map<String, Integer> lastNumbers = new HashMap<>();

    /** The name if it is free, else the name with a number, as in {@code Basic (2)}. */
    public String claim(String wanted, @Nullable String deviceType) {
        String name = wanted;
        while (!take(name, deviceType == null ? ANY_DEVICE : deviceType)) {
            name = "%s (%d)".formatted(wanted, lastNumbers.merge(wanted, 1, Integer::sum) + 1);
        }
        return name;
    }

    private boolean take(String name, String type) {
        Set<String> taken = deviceTypes.computeIfAbsent(name, free -> new HashSet<>());
        return (taken.isEmpty() || !(type.equals(ANY_DEVICE) || taken.contains(ANY_DEVICE))) && taken.add(type);
    }
}

package io.clpulse.ingest.expectations;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Watches whether any line of one baseline file names a result, and for signs of why none does. */
final class BaselineUse {
    private final String file;
    private final String firstName;
    private final Set<String> names;

    /** Each name in lower case, whole and without its entry. */
    private final Map<String, String> byEnding = new HashMap<>();

    private boolean matched;
    private @Nullable String firstResult;
    private @Nullable String nearMiss;

    BaselineUse(String file, List<String> names) {
        this.file = file;
        this.firstName = names.get(0);
        this.names = Set.copyOf(names);
        for (String name : names) {
            String lowerCase = name.toLowerCase(Locale.ROOT);
            byEnding.put(lowerCase, name);
            byEnding.putIfAbsent(withoutEntry(lowerCase), name);
        }
    }

    /** The line is the one that the baseline found for this result, if any. */
    synchronized void note(String result, @Nullable String line) {
        if (matched) {
            return;
        }
        matched = names.contains(result) || (line != null && names.contains(line));
        firstResult = firstResult == null ? result : firstResult;
        if (nearMiss == null) {
            nearMiss = nearMissOf(result);
        }
    }

    /** The selection is the filter or shard that narrowed the suite. */
    synchronized Optional<String> warning(@Nullable String selection) {
        if (matched || firstResult == null) {
            return Optional.empty();
        }
        String hint;
        if (nearMiss != null) {
            hint = nearMiss;
        } else if (selection != null) {
            hint = "Only a part of the suite ran (" + selection + "), which may be why.";
        } else {
            hint = "It lists '%s', and a test here is '%s'. Is it for another suite?".formatted(firstName, firstResult);
        }
        return Optional.of("no line of the baseline " + file + " matched a test. " + hint);
    }

    private @Nullable String nearMissOf(String result) {
        String lowerCase = result.toLowerCase(Locale.ROOT);
        String listed = byEnding.get(lowerCase);
        if (listed != null) {
            return "It lists '%s', and the test is '%s'. %s"
                    .formatted(
                            listed,
                            result,
                            listed.equalsIgnoreCase(result)
                                    ? "Case matters."
                                    : "Only 'clpulse suite' puts an entry's name before a test's.");
        }
        return names.contains(withoutEntry(result))
                ? "It lists '%s', and the test is '%s'. Put the entry's name before each line."
                        .formatted(withoutEntry(result), result)
                : null;
    }

    private static String withoutEntry(String name) {
        return name.substring(name.indexOf('@') + 1);
    }
}

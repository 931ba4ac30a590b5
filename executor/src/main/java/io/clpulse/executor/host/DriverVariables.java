package io.clpulse.executor.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.clpulse.ingest.command.CommandWords;
import io.clpulse.schemas.RunInfos;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The environment variables that choose or tune a driver. Only known names count, so that no secret is stored. */
public final class DriverVariables {
    private static final Set<String> NAMES = readNames();
    private static final Pattern CLEAR = Pattern.compile("-|-i.*|--ignore-environment");
    private static final Pattern WITH_VALUE =
            Pattern.compile("(-i?[uSC]|--(?:unset|split-string|chdir)\\b)=?(.*)", Pattern.DOTALL);

    private DriverVariables() {}

    public static Set<String> names() {
        return NAMES;
    }

    /** Those that are set in this environment, by name. */
    public static SortedMap<String, String> of(Map<String, String> environment) {
        SortedMap<String, String> known = new TreeMap<>(environment);
        known.keySet().retainAll(NAMES);
        return known;
    }

    /** Those that a command's program finds set, after each {@code env} among the words that start it. */
    public static SortedMap<String, String> of(Map<String, String> environment, List<String> command) {
        return of(after(environment, command));
    }

    /** As {@link #of(Map, List)}, but with every variable, so the result is not to be stored. */
    public static Map<String, String> after(Map<String, String> environment, List<String> command) {
        Map<String, String> changed = new TreeMap<>(environment);
        Deque<String> words = new ArrayDeque<>(command);
        while (!words.isEmpty()) {
            String word = words.remove();
            if (word.equals("env") || word.endsWith("/env")) {
                applyEnv(words, changed);
            }
        }
        return changed;
    }

    /** The run properties that record those of this environment, and say so even if none is set. */
    public static Map<String, String> properties(Map<String, String> environment) {
        Map<String, String> properties = new LinkedHashMap<>();
        SortedMap<String, String> known = of(environment);
        properties.put(RunInfos.VARIABLE_COUNT, String.valueOf(known.size()));
        known.forEach((name, value) -> properties.put(RunInfos.VARIABLE_PREFIX + name, value));
        return properties;
    }

    /** Takes env's own words, and leaves the command that it starts. */
    private static void applyEnv(Deque<String> words, Map<String, String> environment) {
        while (!words.isEmpty()
                && (words.element().startsWith("-") || words.element().contains("="))) {
            String word = words.remove();
            Matcher option = WITH_VALUE.matcher(word);
            if (CLEAR.matcher(word).matches()) {
                environment.clear();
            }
            if (option.matches()) {
                String value = option.group(2).isEmpty() && !words.isEmpty() ? words.remove() : option.group(2);
                if (option.group(1).endsWith("u") || option.group(1).equals("--unset")) {
                    environment.remove(value);
                } else if (option.group(1).endsWith("S") || option.group(1).equals("--split-string")) {
                    new ArrayDeque<>(CommandWords.split(value))
                            .descendingIterator()
                            .forEachRemaining(words::addFirst);
                }
            } else if (!word.startsWith("-")) {
                environment.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
            }
        }
    }

    private static Set<String> readNames() {
        try (InputStream list = requireNonNull(DriverVariables.class.getResourceAsStream("driver-variables.txt"))) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .flatMap(line -> Arrays.stream(line.split(" ")))
                    .collect(toUnmodifiableSet());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

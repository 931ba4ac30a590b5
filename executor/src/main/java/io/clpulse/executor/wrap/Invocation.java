package io.clpulse.executor.wrap;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A command to start, and the variables of our environment that it must not inherit. */
record Invocation(List<String> command, Set<String> unset) {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

    Invocation(List<String> command) {
        this(command, Set.of());
    }

    ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(unset);
        return builder;
    }

    String toShell() {
        return command.stream()
                .map(word -> PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }
}

package io.clpulse.executor.wrap;

import java.util.List;
import java.util.Set;

/** A command to start, and the variables of our environment that it must not inherit. */
record Invocation(List<String> command, Set<String> unset) {

    Invocation(List<String> command) {
        this(command, Set.of());
    }
}

package io.clpulse.executor.source;

import java.nio.file.Path;
import java.util.List;

/**
 * What a source says to run.
 *
 * @param suite the name of its runs' suite
 * @param entries in the source's order, each with a name of its own
 * @param expectations files and folders, as {@code --expectations} takes them
 * @param warnings what the source asks for and will not get
 */
public record Plan(String suite, List<PlanEntry> entries, List<Path> expectations, List<String> warnings) {
    public Plan {
        entries = List.copyOf(entries);
        expectations = List.copyOf(expectations);
        warnings = List.copyOf(warnings);
    }
}

package io.clpulse.executor.source;

import java.util.List;

/**
 * What a source says to run.
 *
 * @param suite the name of its runs' suite
 * @param entries in the source's order, no two for one device with the same name
 * @param warnings what the source asks for and will not get
 */
public record Plan(String suite, List<PlanEntry> entries, List<String> warnings) {
    public Plan {
        entries = List.copyOf(entries);
        warnings = List.copyOf(warnings);
    }
}

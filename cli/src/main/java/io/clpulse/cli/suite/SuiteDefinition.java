package io.clpulse.cli.suite;

import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.SourceSettings;
import io.clpulse.executor.source.Sources;
import java.nio.file.Path;
import java.util.List;

/** A plan, and the expectation files that its source names. */
public record SuiteDefinition(Plan plan, List<Path> baselines, List<Path> flakes, List<Path> skips) {
    /** Reads a source of any kind. Throws an InputException. */
    public static SuiteDefinition read(String source, SourceSettings settings) {
        return read(source, Path.of(""), settings, List.of());
    }

    static SuiteDefinition read(String source, Path folder, SourceSettings settings, List<Path> includers) {
        return source.matches("(?is).*\\.ya?ml")
                ? SuiteFile.read(folder.resolve(source), settings, includers)
                : new SuiteDefinition(Sources.read(source, folder, settings), List.of(), List.of(), List.of());
    }

    boolean hasExpectations() {
        return !(baselines.isEmpty() && flakes.isEmpty() && skips.isEmpty());
    }
}

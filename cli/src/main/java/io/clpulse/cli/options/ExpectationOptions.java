package io.clpulse.cli.options;

import io.clpulse.ingest.expectations.Expectations;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that name Mesa's expectation files. */
public final class ExpectationOptions {
    /** Lets the config file give a list, which reaches picocli as one default value. */
    private static final String LIST_SEPARATOR = "\n";

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            split = LIST_SEPARATOR,
            hideParamSyntax = true,
            description = "Expected failures, as NAME,STATUS lines (Mesa's *-fails.txt). Repeatable.")
    private List<Path> baselines = new ArrayList<>();

    @Option(
            names = "--flakes",
            paramLabel = "FILE",
            split = LIST_SEPARATOR,
            hideParamSyntax = true,
            description = "Tests whose failures do not fail the run, a regex a line (*-flakes.txt). Repeatable.")
    private List<Path> flakes = new ArrayList<>();

    @Option(
            names = "--skips",
            paramLabel = "FILE",
            split = LIST_SEPARATOR,
            hideParamSyntax = true,
            description = "Tests to skip, a regex a line (*-skips.txt). Repeatable.")
    private List<Path> skips = new ArrayList<>();

    /** Reads the files, so call it once, before a run opens. */
    public Expectations read() {
        return read(List.of(), List.of(), List.of());
    }

    /** With a suite's own files, which come before those of the options. */
    public Expectations read(List<Path> moreBaselines, List<Path> moreFlakes, List<Path> moreSkips) {
        return Expectations.read(both(moreBaselines, baselines), both(moreFlakes, flakes), both(moreSkips, skips));
    }

    private static List<Path> both(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}

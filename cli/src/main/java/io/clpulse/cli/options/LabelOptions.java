package io.clpulse.cli.options;

import io.clpulse.schemas.avro.RunInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A run's labels but for the device, which {@code run} takes as a choice and the other commands as a label. */
public final class LabelOptions {
    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "The suite. With the device, it is the unit of history.")
    @Nullable
    String suite;

    @Option(names = "--revision", paramLabel = "TEXT", description = "The revision under test.")
    @Nullable
    String revision;

    @Option(
            names = "--position",
            paramLabel = "N",
            description = "The run's place in history, such as a build number. Default: by start time.")
    @Nullable
    Long position;

    @Option(names = "--job", paramLabel = "NAME", description = "Groups runs, such as the shards of one build.")
    @Nullable
    String job;

    @Option(
            names = "--branch",
            paramLabel = "NAME",
            description = "The branch under test. Runs off the main branch leave history and alerts alone.")
    @Nullable
    String branch;

    @Option(
            names = "--base",
            paramLabel = "BUILD",
            description = "Judge the run as a change to this build, such as a revision or position:N. It then leaves"
                    + " history and alerts alone, whatever its branch.")
    @Nullable
    String base;

    /** A new record, null where nothing was given. An empty value, as from an unset CI variable, is nothing. */
    public RunInfo labels() {
        RunInfo labels = new RunInfo();
        labels.setSuite(given(suite));
        labels.setRevision(given(revision));
        labels.setPosition(position);
        labels.setJob(given(job));
        labels.setBranch(given(branch));
        labels.setBase(given(base));
        return labels;
    }

    static @Nullable String given(@Nullable String label) {
        return label == null || label.isBlank() ? null : label;
    }
}

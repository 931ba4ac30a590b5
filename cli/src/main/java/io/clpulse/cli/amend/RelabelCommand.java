package io.clpulse.cli.amend;

import io.clpulse.cli.config.FlagOnly;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.schemas.avro.RunInfo;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A CI job's CLPULSE_REVISION describes the run that it makes, and must not end up on one that it corrects. */
@FlagOnly
@Command(description = "Change the labels of runs, as if they had always had them.")
public final class RelabelCommand implements Callable<Integer> {
    @Option(names = "--suite", paramLabel = "NAME", description = "The new suite.")
    @Nullable
    String suite;

    @Option(names = "--device", paramLabel = "NAME", description = "The new device.")
    @Nullable
    String device;

    @Option(names = "--revision", paramLabel = "TEXT", description = "The new revision.")
    @Nullable
    String revision;

    @Option(names = "--position", paramLabel = "N", description = "The new place in history.")
    @Nullable
    Long position;

    @Option(names = "--branch", paramLabel = "NAME", description = "The new branch.")
    @Nullable
    String branch;

    @Option(names = "--job", paramLabel = "NAME", description = "The new job.")
    @Nullable
    String job;

    @Option(names = "--base", paramLabel = "BUILD", description = "Make each run a proposed change to this build.")
    @Nullable
    String base;

    @Option(
            names = "--clear",
            split = ",",
            paramLabel = "LABEL",
            description = "Take these labels away: any of suite, device, revision, position, branch, job and base.")
    @Nullable
    Set<Relabelling.Field> cleared;

    @Mixin
    AmendOptions options;

    @Override
    public Integer call() {
        RunInfo labels = new RunInfo();
        labels.setSuite(suite);
        labels.setDevice(device);
        labels.setRevision(revision);
        labels.setPosition(position);
        labels.setBranch(branch);
        labels.setJob(job);
        labels.setBase(base);
        options.relabel(Relabelling.of(labels, cleared == null ? Set.of() : cleared));
        return ExitStatus.OK;
    }
}

package io.clpulse.cli.options;

import io.clpulse.schemas.avro.RunInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** All of a run's labels, for commands that do not choose the device themselves. */
public final class DeviceLabelOptions {
    @Mixin
    LabelOptions others;

    @Option(names = "--device", paramLabel = "NAME", description = "The device's name. Default: what the output says.")
    @Nullable
    String device;

    /** A new record, null where nothing was given. */
    public RunInfo labels() {
        RunInfo labels = others.labels();
        labels.setDevice(LabelOptions.given(device));
        return labels;
    }
}

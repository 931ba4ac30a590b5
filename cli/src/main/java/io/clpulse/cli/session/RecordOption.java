package io.clpulse.cli.session;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

public final class RecordOption {
    @Option(
            names = "--out",
            paramLabel = "FILE.avro",
            description = "Only record the run to this file, for 'clpulse ingest' to read later.")
    @Nullable
    Path file;

    public boolean isGiven() {
        return file != null;
    }
}

package io.clpulse.cli.archive;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.storage.QueryMemory;
import picocli.CommandLine.Model.CommandSpec;

/** Puts a command's options into force for the queries of its process. The slim package never loads it. */
public final class QueryLimits {
    private QueryLimits() {}

    public static void apply(CommandSpec command) {
        boolean serving = command.name().equals("serve");
        DataOptions.of(command)
                .ifPresent(data ->
                        new QueryMemory(data.queryBytes(serving), data.folder().root(), serving).apply());
    }
}

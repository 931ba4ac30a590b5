package io.clpulse.cli.amend;

import io.clpulse.cli.process.ExitStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Take runs out of every view, history and alerts.")
public final class RemoveCommand implements Callable<Integer> {
    @Mixin
    AmendOptions options;

    @Override
    public Integer call() {
        options.remove();
        return ExitStatus.OK;
    }
}

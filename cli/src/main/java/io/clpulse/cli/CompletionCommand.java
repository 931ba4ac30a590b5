package io.clpulse.cli;

import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(description = "Print the completion script for bash and zsh.")
final class CompletionCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        Terminal.out().print(AutoComplete.bash("clpulse", Main.commandLine("")));
        return ExitStatus.OK;
    }
}

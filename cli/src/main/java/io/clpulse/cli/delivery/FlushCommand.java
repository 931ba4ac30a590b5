package io.clpulse.cli.delivery;

import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Send the results that an outage or a crash left in the data folder.")
public final class FlushCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    DeliveryOptions options;

    @Override
    public Integer call() {
        try (SpooledDelivery delivery = options.spooled(OptionDefaults.configOf(command))) {
            if (options.sendsEvidence()) {
                delivery.sendEvidenceOfLeftovers();
            }
            List<String> runs = delivery.leftovers();
            String done = runs.isEmpty()
                    ? "Nothing waits in " + options.data.folder().spools()
                    : "Flushed %s. %s".formatted(TerminalText.count(runs.size(), "run"), delivery.await(runs));
            Terminal.out().println(TerminalText.safe(done));
            return ExitStatus.OK;
        }
    }
}

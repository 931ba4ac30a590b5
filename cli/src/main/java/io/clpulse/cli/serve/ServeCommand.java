package io.clpulse.cli.serve;

import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.process.Signals;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.Names;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.logging.Level;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Run the pipeline, the API and the web page until stopped.")
public final class ServeCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    PipelineOptions options;

    @Override
    public Integer call() throws InterruptedException {
        PipelineSettings settings =
                options.settings(OptionDefaults.configOf(command).notifications());
        Logging.echo(Level.WARNING);
        CountDownLatch stop = new CountDownLatch(1);
        Signals.onStopRequest(stop::countDown);
        try (Pipeline pipeline = Pipeline.start(settings)) {
            Terminal.note("Running %s on %s, with the archive in %s"
                    .formatted(
                            settings.roles().stream().sorted().map(Names::of).collect(Collectors.joining(", ")),
                            pipeline.kafka().settings().bootstrapServers(),
                            pipeline.folder().archive()));
            stop.await();
            Terminal.note("Stopping, after archiving what was accepted.");
        }
        return ExitStatus.OK;
    }
}

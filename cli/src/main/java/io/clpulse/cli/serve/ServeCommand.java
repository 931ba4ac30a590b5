package io.clpulse.cli.serve;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.delivery.ServedPage;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.process.Signals;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.schemas.Names;
import io.clpulse.server.pipeline.DailyPruning;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.pipeline.PruningAges;
import io.clpulse.server.pipeline.ReadinessChecks;
import io.clpulse.server.pipeline.Role;
import io.clpulse.server.web.WaitingNotice;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Run the pipeline, the API and the web page until stopped.")
public final class ServeCommand implements Callable<Integer> {
    private static final long READY_POLL_MS = 25;

    @Spec
    CommandSpec command;

    @Mixin
    PipelineOptions options;

    @Mixin
    WebOptions webOptions;

    @Override
    @SuppressWarnings("try") // The page's address only has to stand meanwhile.
    public Integer call() throws InterruptedException {
        ConfigFile config = OptionDefaults.configOf(command);
        PruningAges ages = options.pruningAges();
        WebSettings webSettings = webOptions.settings().with(config.links());
        CountDownLatch stop = new CountDownLatch(1);
        Signals.onStopRequest(stop::countDown);
        if (!awaitRoom(webSettings, stop)) {
            return ExitStatus.OK;
        }
        PipelineSettings settings = options.settings(config.notifications()).with(config.labelRules());
        Logging.echo(Level.WARNING);
        Optional<Pipeline> started;
        try (ClusterWait wait = new ClusterWait(stop, listens() ? webSettings : null)) {
            started = wait.start(settings);
        }
        if (started.isEmpty()) {
            return ExitStatus.OK;
        }
        try (Pipeline pipeline = started.get();
                WebRole web = listen(pipeline, settings, webSettings);
                DailyPruning pruning = prune(pipeline, settings, ages);
                ServedPage page = web != null && settings.roles().contains(Role.WEB)
                        ? ServedPage.announce(settings.folder(), web.url())
                        : null) {
            Terminal.note("Running %s on %s, with the archive in %s"
                    .formatted(
                            settings.roles().stream().sorted().map(Names::of).collect(Collectors.joining(", ")),
                            pipeline.kafka().settings().bootstrapServers(),
                            pipeline.archive().site()));
            if (pruning != null) {
                Terminal.note(
                        "Pruning the archive daily, with these ages in days: " + new TreeMap<>(ages.daysByTable()));
            }
            if (web != null) {
                announce(web, stop);
            }
            stop.await();
            Terminal.note("Stopping, after archiving what was accepted.");
        }
        return ExitStatus.OK;
    }

    /** Only an archiver prunes, so that the processes of a cluster can share their settings. */
    private static @Nullable DailyPruning prune(Pipeline pipeline, PipelineSettings settings, PruningAges ages) {
        return ages.daysByTable().isEmpty() || !settings.roles().contains(Role.ARCHIVER)
                ? null
                : new DailyPruning(pipeline.archive(), ages, pipeline.metrics());
    }

    /** False if the server was stopped first. */
    @SuppressWarnings("try") // The notice only has to stand meanwhile.
    private boolean awaitRoom(WebSettings webSettings, CountDownLatch stop) throws InterruptedException {
        Path folder = options.data.folder().root();
        if (!ReadinessChecks.isFull(folder)) {
            return true;
        }
        String reason = "the disk of %s is full; the server starts once there is room".formatted(folder);
        Terminal.note("Not ready: " + reason);
        try (WaitingNotice notice = listens() ? new WaitingNotice(webSettings, () -> reason) : null) {
            while (ReadinessChecks.isFull(folder)) {
                if (stop.await(1, TimeUnit.SECONDS)) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean listens() {
        return webOptions.port != null || options.roles == null || options.roles.contains(Role.WEB);
    }

    /** Several processes with other roles may share a machine, so those take a port only when given one. */
    private @Nullable WebRole listen(Pipeline pipeline, PipelineSettings settings, WebSettings webSettings) {
        if (settings.roles().contains(Role.WEB)) {
            return WebRole.start(pipeline, webSettings, webOptions.limits());
        }
        return webOptions.port == null ? null : WebRole.startProbes(pipeline, webSettings);
    }

    private static void announce(WebRole web, CountDownLatch stop) throws InterruptedException {
        while (web.notReady().isPresent()) {
            if (stop.await(READY_POLL_MS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
        Terminal.note("Ready at " + web.url());
    }
}

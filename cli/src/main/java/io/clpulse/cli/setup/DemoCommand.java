package io.clpulse.cli.setup;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.process.Installation;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.process.Signals;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.executor.host.ShellWords;
import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.run.DeviceChoice;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.publish.OpenRun;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.web.WebRole;
import io.clpulse.server.web.WebSettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        sortOptions = false,
        description = "Run real kernels over pretend revisions, and open the page on the alerts that they raise.")
public final class DemoCommand implements Callable<Integer> {
    private static final int JUDGEMENT_SECONDS = 120;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The demo keeps apart, in a folder named demo in here. Default: ~/.local/share/clpulse.")
    Path data = DataOptions.defaultFolder(System.getenv());

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description = "An index or a part of a name. Default: the first GPU, else the first device.")
    @Nullable
    String deviceChoice;

    @Option(names = "--port", paramLabel = "N", description = "The page's port. Default: a free one.")
    int port;

    @Option(names = "--no-open", description = "Serve the page, but start no browser.")
    boolean noOpen;

    @Option(names = "--no-serve", description = "Exit after the last revision.")
    boolean noServe;

    private final CompletableFuture<Void> stop = new CompletableFuture<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        WebSettings listening = WebSettings.loopback(noServe ? 0 : port);
        WorkerPool workers = new WorkerPool();
        try (workers) {
            Device device = DeviceChoice.of(
                            Optional.ofNullable(deviceChoice).stream().toList(), workers.devices())
                    .get(0);
            DataFolder folder =
                    DemoFolder.renew(data.toAbsolutePath().normalize().resolve("demo"));
            Logging.toFileIn(folder.logs());
            Signals.onStopRequest(() -> stop.complete(null));
            try (Pipeline pipeline =
                            Pipeline.start(PipelineSettings.whole(folder, Optional.empty(), NotifyConfig.NONE));
                    WebRole web = WebRole.start(pipeline, listening)) {
                Terminal.note("Running %d pretend revisions on %s. Watch at %s"
                        .formatted(DemoKernels.REVISIONS, device.name(), web.url()));
                if (!play(
                        new DemoRevisions(workers, device, folder, pipeline.publisher(), stop, DemoCommand::print),
                        pipeline)) {
                    return ExitStatus.NOT_PASSED;
                }
                workers.close();
                show(web.url().resolve("/alerts"), folder);
            }
        }
        return ExitStatus.OK;
    }

    /** False when it was stopped early. */
    private boolean play(DemoRevisions revisions, Pipeline pipeline) throws IOException, InterruptedException {
        for (int revision = 1; revision <= DemoKernels.REVISIONS; revision++) {

            print("Testing " + DemoRevisions.name(revision)
                    + DemoKernels.story(revision).map(story -> ": " + story).orElse(""));
            OpenRun run = revisions.run(revision);
            if (stop.isDone()) {
                return false;
            }
            judged(run, pipeline).findings().forEach(finding -> print("  " + finding));
        }
        return true;
    }

    private static Receipt judged(OpenRun run, Pipeline pipeline) throws InterruptedException {
        try {
            return pipeline.judged(run.id(), run.lastSeq()).get(JUDGEMENT_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new EnvironmentException(
                    "the pipeline did not judge a run: %s. Try 'clpulse doctor'."
                            .formatted(pipeline.notReady()
                                    .orElse("see " + pipeline.folder().logs())),
                    e);
        }
    }

    private void show(URI alerts, DataFolder folder) {
        String ask = ShellWords.join(List.of(
                Installation.launcher(), "alerts", "--data", folder.root().toString()));
        Terminal.note("In a terminal, try " + ask);
        if (!noServe) {
            Terminal.note("The alerts are at " + alerts + " until Ctrl-C.");
            if (!noOpen) {
                Browser.open(alerts);
            }
            stop.join();
        }
    }

    private static void print(String line) {
        Terminal.out().println(TerminalText.safe(line));
        Terminal.out().flush();
    }
}

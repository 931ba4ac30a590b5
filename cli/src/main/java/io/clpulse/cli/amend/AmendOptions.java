package io.clpulse.cli.amend;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.KafkaOptions;
import io.clpulse.cli.options.ServerChoice;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Amender;
import io.clpulse.query.amend.Relabelling;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.storage.Database;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Which runs to amend, and where they are. */
final class AmendOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Parameters(paramLabel = "RUN", arity = "1..*", description = "A run's id, the start or the end of one, or latest.")
    List<String> runs = new ArrayList<>();

    @Mixin
    DataOptions data;

    @Mixin
    KafkaOptions kafka;

    @Option(names = "--server", paramLabel = "URL", description = "The clpulse server that has the runs.")
    @Nullable
    String server;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "That server's write token. CLPULSE_TOKEN keeps it out of the process list.")
    @Nullable
    String token;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the lanes to be judged again. Default: 600.")
    int waitSeconds = 600;

    void remove() {
        print(
                "Removed",
                ServerChoice.of(command, server)
                        .map(url -> on(url).remove(runs))
                        .orElseGet(() -> inFolder(amender -> amender.remove(runs))));
    }

    void relabel(Relabelling change) {
        print(
                "Relabelled",
                ServerChoice.of(command, server)
                        .map(url -> on(url).relabel(runs, change))
                        .orElseGet(() -> inFolder(amender -> amender.relabel(runs, change))));
    }

    private ServerAmendments on(URI url) {
        if (kafka.settings().isPresent()) {
            throw new InputException("--server and --kafka both say where the runs are. Give one of them.");
        }
        return new ServerAmendments(new ServerClient(url, token), patience());
    }

    private Amended inFolder(Function<Amender, Amended> amendment) {
        Duration patience = patience();
        ConfigFile config = OptionDefaults.configOf(command);
        // Opened for reading first, which refuses a mistyped folder where preparing it would create one.
        try (Database database = Database.open(ArchiveSites.of(data.folder()))) {
            PipelineSettings settings = PipelineSettings.whole(
                            data.prepared(), kafka.settings(), config.notifications(Terminal::warn))
                    .with(config.labelRules());
            return new FolderAmendments(settings, database, patience).make(amendment);
        }
    }

    private Duration patience() {
        if (waitSeconds < 1) {
            throw new InputException("--wait takes a positive number of seconds, not " + waitSeconds + ".");
        }
        return Duration.ofSeconds(waitSeconds);
    }

    private static void print(String done, Amended amended) {
        List<String> lines = new ArrayList<>();
        amended.runIds().forEach(runId -> lines.add(done + " " + runId));
        amended.lanes().forEach(lane -> lines.add("Judged %s on %s again".formatted(lane.suite(), lane.device())));
        if (lines.isEmpty()) {
            lines.add("Nothing changed: the runs have these labels already");
        }
        lines.forEach(line -> Terminal.out().println(TerminalText.safe(line)));
    }
}

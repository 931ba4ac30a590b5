package io.clpulse.cli.source;

import io.clpulse.cli.options.DataOptions;
import io.clpulse.cli.options.ServerChoice;
import io.clpulse.cli.process.Installation;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.remote.AskedServer;
import io.clpulse.query.remote.RemoteQuestions;
import io.clpulse.schemas.problem.InputException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command's answers come from: an archive, or a server. */
public final class SourceOptions {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Mixin
    DataOptions data = new DataOptions();

    @Option(names = "--server", paramLabel = "URL", description = "Ask this clpulse server instead of the archive.")
    @Nullable
    String server;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "That server's read or write token. CLPULSE_TOKEN keeps it out of the process list.")
    @Nullable
    String token;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for each of its answers. Default: 600.")
    int waitSeconds = 600;

    public Questions open() {
        Optional<AskedServer> asked = asked();
        return asked.isPresent() ? new RemoteQuestions(asked.get()) : LocalArchive.questions(archive());
    }

    public void store(AlertDecision decision) {
        asked().ifPresentOrElse(remote -> remote.store(decision), () -> LocalArchive.store(archive(), decision));
    }

    /** For what no server answers. */
    public DataFolder localArchive(String what) {
        if (!Installation.hasServer()) {
            throw Installation.lacks(what);
        }
        ServerChoice.requireLocal(command, server, what);
        return data.folder();
    }

    /** The options that lead another command to the same runs. They hold no token. */
    public List<String> asGiven() {
        return ServerChoice.of(command, server)
                .map(url -> List.of("--server", url.toString()))
                .orElseGet(data::asGiven);
    }

    private Optional<AskedServer> asked() {
        return ServerChoice.of(command, server).map(url -> {
            if (waitSeconds < 1) {
                throw new InputException("--wait takes a positive number of seconds, not " + waitSeconds + ".");
            }
            return new AskedServer(new ServerClient(url, token), Duration.ofSeconds(waitSeconds));
        });
    }

    private DataFolder archive() {
        if (!Installation.hasServer()) {
            String name = command.commandLine().getCommandName();
            throw Installation.lacks("without --server URL, '" + name + "' reads an archive, which");
        }
        return data.folder();
    }
}

package io.clpulse.cli.options;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.http.ServerClient;
import io.clpulse.schemas.problem.InputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Decides whether a command about stored runs means a server or an archive. */
public final class ServerChoice {
    private ServerChoice() {}

    /**
     * A flag beats a variable and the config file. Beside the flag --server, --data only says where the config file is.
     *
     * @param server the value of --server, wherever it came from
     */
    public static Optional<URI> of(CommandSpec command, @Nullable String server) {
        ParseResult typed = command.commandLine().getParseResult();
        if (isFlag(command) && typed.hasMatchedOption("--archive")) {
            throw new InputException("--server and --archive both say where the runs are. Give one of them.");
        }
        if (server == null || (!isFlag(command) && namesAFolder(typed))) {
            return Optional.empty();
        }
        try {
            return Optional.of(new URI(server));
        } catch (URISyntaxException e) {
            throw ServerClient.badUrl();
        }
    }

    /** For what a server cannot do. It refuses the flag, and warns when other questions would go to a server. */
    public static void requireLocal(CommandSpec command, @Nullable String server, String what) {
        if (isFlag(command)) {
            throw new InputException(
                    what
                            + " reads only a local archive, not a server. Run it where the archive is, with --data or --archive.");
        }
        if (server != null && !namesAFolder(command.commandLine().getParseResult())) {
            Terminal.warn(
                    what + " reads the local archive, not the server that CLPULSE_SERVER or the config file names.");
        }
    }

    /** Whether --server is on the command line. */
    public static boolean isFlag(CommandSpec command) {
        return command.commandLine().getParseResult().hasMatchedOption("--server");
    }

    private static boolean namesAFolder(ParseResult typed) {
        return typed.hasMatchedOption("--data") || typed.hasMatchedOption("--archive");
    }
}

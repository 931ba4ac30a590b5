package io.clpulse.cli.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.server.web.WebSettings;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Follow a server's runs in the terminal.",
        footer = "%nWith a run, it ends when the run does, and exits 1 unless the run passed.")
public final class WatchCommand implements Callable<Integer> {
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final String DEFAULT_SERVER = "http://127.0.0.1:" + WebSettings.DEFAULT_PORT;

    @Parameters(
            arity = "0..1",
            paramLabel = "RUN",
            description = "A run's id, its start or end, or latest. Default: all runs, from now on.")
    @Nullable
    String run;

    @Option(names = "--server", paramLabel = "URL", description = "Default: " + DEFAULT_SERVER + ".")
    URI server = URI.create(DEFAULT_SERVER);

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "The server's read or write token. Prefer CLPULSE_TOKEN.")
    @Nullable
    String token;

    @Option(names = "--all", description = "Prints every verdict, not only those that need a look.")
    boolean all;

    @Option(names = "--json", description = "Prints every event as a line of JSON.")
    boolean json;

    @Override
    public Integer call() {
        ServerApi api = new ServerApi(server, token);
        String runId = run == null ? null : api.findRun(run);
        Watch watch =
                new Watch(api, runId, json ? WatchCommand::printJson : new EventPrinter(all, runId == null)::print);
        EventStream stream = new EventStream(api, runId == null ? "/events" : "/runs/" + runId + "/events");
        boolean warned = false;
        while (true) {
            long received = stream.received();
            try {
                stream.read(watch::take);
            } catch (IOException e) {
                if (stream.received() == 0) {
                    throw api.unreachable(e);
                }
            }
            if (watch.isDone()) {
                Terminal.clearStatus();
                return watch.exitStatus();
            }
            if (!warned || stream.received() > received) {
                Terminal.warn("lost the server; trying again, and resuming where the stream stopped");
                warned = true;
            }
            LockSupport.parkNanos(RETRY_PAUSE.toNanos());
        }
    }

    private static void printJson(String type, JsonNode data) {
        ObjectNode line = JsonNodeFactory.instance.objectNode().put("event", type);
        Terminal.out().println(line.set("data", data).toString());
    }
}

package io.clpulse.cli.delivery;

import io.clpulse.cli.config.FlagOnly;
import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.cli.terminal.TerminalText;
import io.clpulse.ingest.delivery.WaitingSpools;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.ingest.publish.SpoolAddress.Kind;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

@FlagOnly
@Command(
        description = {
            "Send the results that an outage or a crash left in the data folder.",
            "Each run goes where its command was sending it. --server, --kafka or --local on the command line sends"
                    + " all of them there instead."
        })
public final class FlushCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    DeliveryOptions options;

    @Option(names = "--local", description = "Store them all in the data folder's own archive.")
    boolean local;

    private int status = ExitStatus.OK;

    @Override
    public Integer call() {
        ParseResult flags = command.commandLine().getParseResult();
        boolean remote = flags.hasMatchedOption("--server") || flags.hasMatchedOption("--kafka");
        if (local && remote) {
            throw new InputException("--local, --server and --kafka all say where results go. Give one of them.");
        }
        SpoolAddress named = options.address();
        Path folder = options.data.prepared().spools();
        WaitingSpools waiting = WaitingSpools.in(folder);
        if (waiting.byAddress().isEmpty()) {
            Terminal.out().println(TerminalText.safe("Nothing waits in " + folder));
        }
        Map<SpoolAddress, List<Spool>> plan = plan(waiting, local ? SpoolAddress.LOCAL : named, local || remote);
        plan.forEach((address, spools) -> {
            boolean trusted = tokenOwner(named, plan.keySet()).equals(address);
            try {
                send(address, spools, trusted);
            } catch (EnvironmentException | InputException e) {
                fail(spools.size(), address, Problems.reason(e) + remedy(address, trusted));
            }
        });
        return status;
    }

    /** The server named where the token is; else the one that the options name; else the only one that runs wait for. */
    private SpoolAddress tokenOwner(SpoolAddress named, Set<SpoolAddress> destinations) {
        String beside = command.commandLine().getParseResult().hasMatchedOption("--token") ? null : serverBesideToken();
        if (beside != null && !beside.isEmpty()) {
            return SpoolAddress.parse(new SpoolAddress(Kind.SERVER, beside).line());
        }
        List<SpoolAddress> servers = named.kind() == Kind.SERVER
                ? List.of(named)
                : destinations.stream().filter(to -> to.kind() == Kind.SERVER).toList();
        return servers.size() == 1 ? servers.get(0) : SpoolAddress.NONE;
    }

    /** For a token that comes from a variable or the config file, the server that comes from there too. */
    private @Nullable String serverBesideToken() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        String server = variables.remove("CLPULSE_SERVER");
        return variables.getOrDefault("CLPULSE_TOKEN", "").isEmpty()
                ? new OptionDefaults(OptionDefaults.configOf(command), variables)
                        .defaultValue(command.findOption("--server"))
                : server;
    }

    /** A spool without an address gets one here, so that no other destination of this flush takes it. */
    private Map<SpoolAddress, List<Spool>> plan(WaitingSpools waiting, SpoolAddress named, boolean redirects) {
        Map<SpoolAddress, List<Spool>> plan = new LinkedHashMap<>();
        waiting.byAddress().forEach((address, spools) -> {
            SpoolAddress target = redirects || named.takes(address) ? named : address;
            List<Spool> going = target.isSameAs(address) ? spools : redirect(spools, address, target);
            if (!going.isEmpty()) {
                plan.computeIfAbsent(target, key -> new ArrayList<>()).addAll(going);
            }
        });
        return plan;
    }

    private List<Spool> redirect(List<Spool> spools, SpoolAddress from, SpoolAddress to) {
        List<Spool> redirected = new ArrayList<>();
        for (Spool spool : spools) {
            try {
                if (spool.redirect(to) || from.kind() == Kind.NONE) {
                    redirected.add(spool);
                } else if (spool.exists()) {
                    fail(1, from, "another process is sending " + spool.runId() + " there, so it is not redirected.");
                }
            } catch (IOException e) {
                fail(1, from, Problems.reason(Problems.cannotWrite(spool.file(), e)));
            }
        }
        if (!redirected.isEmpty() && from.kind() != Kind.NONE) {
            Terminal.note(
                    "Redirected %s from %s to %s".formatted(TerminalText.count(redirected.size(), "run"), from, to));
        }
        return redirected;
    }

    private void send(SpoolAddress address, List<Spool> spools, boolean trusted) {
        try (SpooledDelivery delivery = options.to(address, trusted, OptionDefaults.configOf(command))) {
            if (options.sendsEvidence()) {
                for (Spool spool : spools) {
                    spool.sendEvidence();
                }
            }
            delivery.adopt(spools);
            String place = delivery.await(spools.stream().map(Spool::runId).toList());
            Terminal.out()
                    .println(TerminalText.safe(
                            "Flushed %s. %s".formatted(TerminalText.count(spools.size(), "run"), place)));
        } catch (IOException e) {
            throw Problems.cannotWrite(options.data.folder().spools(), e);
        }
    }

    private String remedy(SpoolAddress address, boolean trusted) {
        if (address.kind() == Kind.SERVER && !trusted && options.token != null) {
            return " It was sent no token, since the one given may be another server's. Set CLPULSE_SERVER and CLPULSE_TOKEN to its own.";
        }
        if (address.kind() == Kind.KAFKA && !address.equals(options.address())) {
            return " If it needs --kafka-config, give that and name the brokers with CLPULSE_KAFKA.";
        }
        return "";
    }

    private void fail(int runs, SpoolAddress address, String reason) {
        Terminal.error(WaitingSpools.describe(runs, address) + ": " + reason);
        status = ExitStatus.ENVIRONMENT;
    }
}

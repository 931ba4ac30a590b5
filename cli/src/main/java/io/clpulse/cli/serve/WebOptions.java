package io.clpulse.cli.serve;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.web.WebSettings;
import io.clpulse.server.web.guard.Tokens;
import io.clpulse.server.web.http.ServerLimits;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where the page and the API listen, and who may use them. */
public final class WebOptions {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The HTTP port; 0 takes a free one. Default: " + WebSettings.DEFAULT_PORT
                    + ", or none without the web role.")
    @Nullable
    Integer port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Any but loopback needs a token. Default: 127.0.0.1.")
    String bind = "127.0.0.1";

    @Option(
            names = "--read-token",
            paramLabel = "TOKEN",
            description = "Lets a client see results. Prefer CLPULSE_READ_TOKEN, which other users cannot see.")
    @Nullable
    String readToken;

    @Option(
            names = "--write-token",
            paramLabel = "TOKEN",
            description = "Also lets it send runs and handle alerts. Prefer CLPULSE_WRITE_TOKEN.")
    @Nullable
    String writeToken;

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            split = ",",
            description = "A host name under which a proxy passes requests to a loopback address.")
    List<String> allowedHosts = new ArrayList<>();

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serves HTTPS with this PEM certificate chain.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's private key, as PEM.")
    @Nullable
    Path key;

    @Option(
            names = "--query-timeout",
            paramLabel = "SECONDS",
            description = "How long a request may wait for its query and run it. Default: 60.")
    int queryTimeoutSeconds = (int) ServerLimits.STANDARD.queryTime().toSeconds();

    ServerLimits limits() {
        if (queryTimeoutSeconds < 1) {
            throw new InputException("--query-timeout must be at least 1, not %d.".formatted(queryTimeoutSeconds));
        }
        return ServerLimits.STANDARD.withQueries(
                Duration.ofSeconds(queryTimeoutSeconds), ServerLimits.STANDARD.waitingQueries());
    }

    /** Refuses what would be unsafe or cannot work, so call it before anything starts. */
    public WebSettings settings() {
        return new WebSettings(
                address(),
                requireNonNullElse(port, WebSettings.DEFAULT_PORT),
                new Tokens(readToken, writeToken),
                Set.copyOf(allowedHosts),
                tls());
    }

    private InetAddress address() {
        try {
            return InetAddress.getByName(bind);
        } catch (UnknownHostException e) {
            throw new InputException("--bind takes an address of this machine, such as 0.0.0.0, not '" + bind + "'", e);
        }
    }

    private Optional<WebSettings.Tls> tls() {
        if (certificate != null && key != null) {
            return Optional.of(new WebSettings.Tls(certificate, key));
        }
        if (certificate != null || key != null) {
            throw new InputException("TLS needs both --tls-cert and --tls-key");
        }
        return Optional.empty();
    }
}

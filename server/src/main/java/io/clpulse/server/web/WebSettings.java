package io.clpulse.server.web;

import io.clpulse.processors.links.LinkTemplates;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.web.guard.Tokens;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Where the web role listens and who may use it. A combination that would be unsafe cannot be made.
 *
 * @param port 0 takes any free one
 * @param allowedHosts names, besides the loopback ones, that a request to a loopback address may carry
 */
public record WebSettings(
        InetAddress bind, int port, Tokens tokens, Set<String> allowedHosts, Optional<Tls> tls, LinkTemplates links) {
    public static final int DEFAULT_PORT = 8470;
    private static final int LAST_PORT = 65_535;

    /** A certificate chain and its private key, as PEM files. */
    public record Tls(Path certificate, Path key) {
        public Tls {
            for (Path file : List.of(certificate, key)) {
                if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                    throw new InputException("cannot read the TLS file " + file + "; give the path of a PEM file");
                }
            }
        }
    }

    public WebSettings {
        if (port < 0 || port > LAST_PORT) {
            throw new InputException("port %d is out of range; use 0 to %d".formatted(port, LAST_PORT));
        }
        if (!bind.isLoopbackAddress() && !tokens.areRequired()) {
            throw new InputException(bind.getHostAddress()
                    + " can be reached from other machines; set CLPULSE_READ_TOKEN and CLPULSE_WRITE_TOKEN,"
                    + " or bind to 127.0.0.1");
        }
        allowedHosts = allowedHosts.stream()
                .map(host -> host.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }

    public WebSettings(InetAddress bind, int port, Tokens tokens, Set<String> allowedHosts, Optional<Tls> tls) {
        this(bind, port, tokens, allowedHosts, tls, LinkTemplates.NONE);
    }

    public WebSettings with(LinkTemplates templates) {
        return new WebSettings(bind, port, tokens, allowedHosts, tls, templates);
    }

    /** How this machine reaches a server that got this port. */
    URI url(int actualPort) {
        String address = bind.getHostAddress();
        String host = bind.isAnyLocalAddress() ? "localhost" : address.contains(":") ? "[" + address + "]" : address;
        return URI.create("%s://%s:%d".formatted(tls.isPresent() ? "https" : "http", host, actualPort));
    }

    /** Open to the users of this machine, and to nobody else. */
    public static WebSettings loopback(int port) {
        return new WebSettings(InetAddress.getLoopbackAddress(), port, Tokens.NONE, Set.of(), Optional.empty());
    }
}

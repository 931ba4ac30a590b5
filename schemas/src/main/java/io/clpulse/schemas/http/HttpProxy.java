package io.clpulse.schemas.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.problem.InputException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proxy that a variable names. Its value can hold a password, so no message quotes it.
 *
 * @param authorization the value of the Proxy-Authorization header
 */
record HttpProxy(
        String variable,
        InetSocketAddress address,
        @Nullable String authorization) {
    // Not java.net.URI, which refuses an underscore in a host and much of what people put in passwords.
    private static final Pattern FORM = Pattern.compile(
            "(?i)(?:(?<scheme>[a-z][a-z0-9+]*+)://)?+(?:(?<user>.*)@)?(?<host>[\\w.-]+|\\[[0-9a-f:.]+])(?::(?<port>\\d{1,5}))?/?");
    private static final int DEFAULT_PORT = 80;
    private static final int LAST_PORT = 65_535;

    /** Throws an InputException if the target needs a proxy that cannot be used. */
    static Optional<HttpProxy> to(URI target, Map<String, String> environment) {
        Optional<String> variable = firstSet(target.getScheme() + "_proxy", environment);
        String exceptions =
                firstSet("no_proxy", environment).map(environment::get).orElse("");
        if (variable.isEmpty() || HostPatterns.match(exceptions, target)) {
            return Optional.empty();
        }
        Matcher parts =
                FORM.matcher(environment.getOrDefault(variable.get(), "").strip());
        boolean usable = parts.matches()
                && (parts.group("scheme") == null || parts.group("scheme").equalsIgnoreCase("http"))
                && port(parts) <= LAST_PORT;
        // A proxy on another machine would take this one's address for its own.
        if (HostPatterns.isLoopback(target.getHost()) && !(usable && HostPatterns.isLoopback(parts.group("host")))) {
            return Optional.empty();
        }
        if (!usable) {
            throw new InputException(
                    "%s must be http://[USER:PASSWORD@]HOST[:PORT]; correct it, or list the host in NO_PROXY"
                            .formatted(variable.get()));
        }
        String user = parts.group("user");
        return Optional.of(new HttpProxy(
                variable.get(),
                InetSocketAddress.createUnresolved(parts.group("host"), port(parts)),
                user == null ? null : basic(user)));
    }

    @Override
    public String toString() {
        return "the proxy %s:%d (%s)".formatted(address.getHostString(), address.getPort(), variable);
    }

    private static Optional<String> firstSet(String name, Map<String, String> environment) {
        return Stream.of(name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))
                .filter(spelling -> !environment.getOrDefault(spelling, "").isBlank())
                .findFirst();
    }

    private static int port(Matcher parts) {
        return parts.group("port") == null ? DEFAULT_PORT : Integer.parseInt(parts.group("port"));
    }

    private static String basic(String user) {
        String escaped = user.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
        String plain = URLDecoder.decode(escaped.contains(":") ? escaped : escaped + ":", UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(plain.getBytes(UTF_8));
    }
}

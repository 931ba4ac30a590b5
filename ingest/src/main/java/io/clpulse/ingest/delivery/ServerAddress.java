package io.clpulse.ingest.delivery;

import io.clpulse.schemas.problem.InputException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A clpulse server's URL and token, checked so that they are safe in a request and the URL in a message. */
public final class ServerAddress {
    private final String url;
    private final Map<String, String> headers;

    public ServerAddress(URI server, @Nullable String token) {
        if (!List.of("http", "https").contains(String.valueOf(server.getScheme()))
                || server.getHost() == null
                || server.getUserInfo() != null) {
            throw new InputException(
                    "--server takes a URL such as https://clpulse.example:8443, with no password in it");
        }
        if (token != null && !token.matches("\\p{Graph}+")) {
            throw new InputException("the token holds a space or a character that is not ASCII");
        }
        this.url = server.toString().replaceFirst("/+$", "");
        this.headers = token == null ? Map.of() : Map.of("Authorization", "Bearer " + token);
    }

    /** The path starts with a slash, and lies under /api/v1. */
    public URI api(String path) {
        return URI.create(url + "/api/v1" + path);
    }

    /** What every request must carry. */
    public Map<String, String> headers() {
        return headers;
    }

    /** The URL alone. */
    @Override
    public String toString() {
        return url;
    }
}

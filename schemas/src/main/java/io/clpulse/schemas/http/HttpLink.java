package io.clpulse.schemas.http;

import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The way to one host: straight, or through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose. It follows no
 * redirect.
 */
public final class HttpLink {
    private final URI target;
    private final Duration connectTimeout;
    private final Map<String, String> environment;
    private @Nullable HttpClient client;
    private volatile @Nullable HttpProxy proxy;

    static {
        // Java would otherwise leave the user's password out of the request for a tunnel. It reads this once, when
        // the process first builds a request, so make a link before its requests.
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    public HttpLink(URI target, Duration connectTimeout, Map<String, String> environment) {
        this.target = target;
        this.connectTimeout = connectTimeout;
        this.environment = environment;
    }

    /**
     * The request must be for the target's host. Cancelling the result ends it. Throws an InputException if the target
     * needs a proxy that cannot be used.
     */
    public <T> CompletableFuture<HttpResponse<T>> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
        HttpClient started = client();
        HttpProxy used = proxy;
        // Java gives this header to the proxy alone. An Authenticator would also take over the host's own 401.
        if (used != null && used.authorization() != null) {
            request.setHeader("Proxy-Authorization", used.authorization());
        }
        return started.sendAsync(request.build(), body);
    }

    /** Words to end a failure's reason with: none, or the proxy without its password. */
    public String via() {
        return proxy == null ? "" : ", through " + proxy;
    }

    private synchronized HttpClient client() {
        if (client == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(connectTimeout);
            HttpProxy.to(target, environment).ifPresent(chosen -> {
                proxy = chosen;
                builder.proxy(ProxySelector.of(chosen.address()));
            });
            client = builder.build();
        }
        return client;
    }
}

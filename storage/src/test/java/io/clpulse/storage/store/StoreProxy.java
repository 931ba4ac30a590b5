package io.clpulse.storage.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Stands on loopback before an S3 server that speaks plain HTTP. It counts requests, delays them and makes them fail. */
public final class StoreProxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreProxy.class);

    public enum Mishap {
        NONE,
        /** The connection closes, and the store hears nothing. */
        OUTAGE,
        /** No reply ever comes, and the store hears nothing. */
        SILENCE,
        /** The store does the request, and the connection closes. */
        LOST_REPLY,
        /** Half of the reply's body arrives. */
        CUT_BODY,
        /** The store gets the request without {@code If-None-Match}. */
        IGNORED_CONDITION,
        THROTTLED(503, "SlowDown"),
        CONFLICT(409, "ConditionalRequestConflict"),
        DENIED(403, "AccessDenied"),
        TOO_LARGE(400, "InvalidRequest"),
        /** What a web server that is no store says. */
        NOT_FOUND(404, "NotFound"),
        /** What another says. */
        WELCOME(200, "Welcome");

        private final int status;
        private final String code;

        Mishap() {
            this(0, "");
        }

        Mishap(int status, String code) {
            this.status = status;
            this.code = code;
        }
    }

    /** @param target the path and query, decoded */
    public record Request(String method, String target, boolean conditional) {
        public boolean writes() {
            return !method.equals("GET") && !method.equals("HEAD");
        }
    }

    private final BucketEndpoint store;
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getByName("127.0.0.1"));
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "store-proxy");
        thread.setDaemon(true);
        return thread;
    });
    private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
    private final List<Request> requests = new ArrayList<>();
    private volatile Function<Request, Mishap> rule = request -> Mishap.NONE;
    private volatile Duration delay = Duration.ZERO;

    public StoreProxy(BucketEndpoint store) throws IOException {
        this.store = store;
        threads.execute(this::accept);
    }

    public URI uri() {
        return URI.create("http://127.0.0.1:" + listener.getLocalPort());
    }

    /** Added to each request from now on. */
    public void delay(Duration added) {
        delay = added;
    }

    /** Decides each request's fate from now on. It is called on many threads, and may block. */
    public void inject(Function<Request, Mishap> fate) {
        rule = fate;
    }

    public void always(Mishap mishap) {
        inject(request -> mishap);
    }

    /** The next so many requests of a kind meet this mishap, and all others none. */
    public void next(int count, Predicate<Request> kind, Mishap mishap) {
        AtomicInteger left = new AtomicInteger(count);
        inject(request -> kind.test(request) && left.getAndDecrement() > 0 ? mishap : Mishap.NONE);
    }

    public void heal() {
        always(Mishap.NONE);
    }

    /** The requests since the last call. */
    public synchronized List<Request> takeRequests() {
        List<Request> taken = List.copyOf(requests);
        requests.clear();
        return taken;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket client : clients) {
            client.close();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                clients.add(client);
                threads.execute(() -> serve(client));
            }
        } catch (IOException e) {
            LOG.debug("The proxy has closed", e);
        }
    }

    private void serve(Socket client) {
        try (client;
                Socket server = new Socket(store.uri().getHost(), store.uri().getPort())) {
            Link near = new Link(client);
            Link far = new Link(server);
            while (exchange(near, far)) {
                LOG.trace("The connection stays open");
            }
        } catch (IOException | InterruptedException e) {
            LOG.debug("A connection has ended", e);
        } finally {
            clients.remove(client);
        }
    }

    private record Link(InputStream in, OutputStream out) {
        Link(Socket socket) throws IOException {
            this(new BufferedInputStream(socket.getInputStream()), new BufferedOutputStream(socket.getOutputStream()));
            socket.setTcpNoDelay(true);
        }
    }

    /** Returns whether the connection can take another request. */
    private boolean exchange(Link client, Link server) throws IOException, InterruptedException {
        HttpMessage head = HttpMessage.read(client.in());
        if (head.headers().remove("Expect") != null) {
            new HttpMessage("HTTP/1.1 100 Continue", Map.of()).write(client.out(), new byte[0]);
        }
        byte[] body = head.readBody(client.in());
        Request request = new Request(
                head.word(0),
                URLDecoder.decode(head.word(1), UTF_8),
                head.headers().containsKey("If-None-Match"));
        synchronized (this) {
            requests.add(request);
        }
        Mishap mishap = rule.apply(request);
        Thread.sleep(delay.toMillis());
        boolean bodiless = request.method().equals("HEAD");
        if (mishap == Mishap.SILENCE) {
            client.in().transferTo(OutputStream.nullOutputStream());
        }
        if (mishap == Mishap.SILENCE || mishap == Mishap.OUTAGE) {
            return false;
        }
        if (mishap.status != 0) {
            String root = mishap.status == 200 ? "html" : "Error";
            byte[] error =
                    "<%s><Code>%s</Code></%1$s>".formatted(root, mishap.code).getBytes(UTF_8);
            new HttpMessage("HTTP/1.1 " + mishap.status + " Injected", Map.of("Content-Length", "" + error.length))
                    .write(client.out(), bodiless ? new byte[0] : error);
            return true;
        }
        if (mishap == Mishap.IGNORED_CONDITION && head.headers().remove("If-None-Match") != null) {
            signAgain(head, body);
        }
        head.write(server.out(), body);
        HttpMessage reply = HttpMessage.read(server.in());
        byte[] content = bodiless ? new byte[0] : reply.readBody(server.in());
        if (mishap == Mishap.LOST_REPLY) {
            return false;
        }
        reply.write(client.out(), mishap == Mishap.CUT_BODY ? Arrays.copyOf(content, content.length / 2) : content);
        return mishap != Mishap.CUT_BODY
                && !"close".equalsIgnoreCase(reply.headers().get("Connection"));
    }

    private void signAgain(HttpMessage head, byte[] body) {
        SdkHttpRequest.Builder unsigned = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(head.word(0)))
                .uri(uri().resolve(head.word(1)));
        head.headers().remove("Authorization");
        head.headers().forEach(unsigned::putHeader);
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsBasicCredentials.create(store.accessKey(), store.secretKey()))
                        .request(unsigned.build())
                        .payload(() -> new ByteArrayInputStream(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
                .request()
                .forEachHeader((name, values) -> head.headers().put(name, String.join(",", values)));
    }
}

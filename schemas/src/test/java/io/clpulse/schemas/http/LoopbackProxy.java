package io.clpulse.schemas.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A proxy that takes every host for this machine, so a made-up name is reached through it alone. */
public final class LoopbackProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final List<String> heads = new CopyOnWriteArrayList<>();
    private final @Nullable String authorization;

    /** @param authorization the header's value that it insists on */
    public LoopbackProxy(@Nullable String authorization) throws IOException {
        this.authorization = authorization;
        start(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                start(() -> serve(client));
            }
        });
    }

    public String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** Of the first request on each connection. */
    public List<String> heads() {
        return heads;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        threads.shutdownNow();
    }

    private long serve(Socket client) throws IOException {
        try (client) {
            String head = head(client.getInputStream());
            heads.add(head);
            if (authorization != null && !head.contains("Proxy-Authorization: " + authorization + "\r\n")) {
                write(client, "HTTP/1.1 407 No\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n");
                return 0;
            }
            boolean tunnel = head.startsWith("CONNECT ");
            URI target = URI.create((tunnel ? "//" : "") + head.split(" ", -1)[1]);
            try (Socket host = new Socket(InetAddress.getLoopbackAddress(), target.getPort())) {
                sockets.add(host);
                write(tunnel ? client : host, tunnel ? "HTTP/1.1 200 OK\r\n\r\n" : head);
                start(() -> client.getInputStream().transferTo(host.getOutputStream()));
                return host.getInputStream().transferTo(client.getOutputStream());
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A task ends with its socket, which the client sees.
    private void start(Callable<Long> task) {
        threads.submit(task);
    }

    private static String head(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = in.read();
            if (next < 0) {
                throw new IOException("the client left");
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private static void write(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    }
}

package io.clpulse.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.clpulse.cli.Main;
import io.clpulse.storage.store.BucketAddress;
import io.clpulse.storage.store.BucketStore;
import io.clpulse.storage.store.ObjectStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** What the launcher runs to learn which classes commands load: a bucket's client, and then the command that it is given. */
public final class BucketRehearsal {
    private static final String LOOPBACK = "127.0.0.1";
    private static final byte[] LISTING = """
            <ListBucketResult><IsTruncated>false</IsTruncated><Contents><Key>a/b</Key><Size>1</Size>
            <LastModified>2026-01-01T00:00:00.000Z</LastModified></Contents></ListBucketResult>
            """.getBytes(UTF_8);
    private static final byte[] NO_SUCH_KEY = "<Error><Code>NoSuchKey</Code></Error>".getBytes(UTF_8);

    private BucketRehearsal() {}

    public static void main(String[] arguments) throws IOException {
        readABucket();
        Main.main(arguments);
    }

    /** The store is a listener of its own, which has just enough to say. */
    private static void readABucket() throws IOException {
        HttpServer store = HttpServer.create(new InetSocketAddress(InetAddress.getAllByName(LOOPBACK)[0], 0), 0);
        store.createContext("/", exchange -> {
            try (exchange) {
                boolean absent = exchange.getRequestURI().getPath().endsWith("absent");
                byte[] body = absent ? NO_SUCH_KEY : LISTING;
                exchange.sendResponseHeaders(absent ? 404 : 200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        store.start();
        try {
            // The SDK's own way to its settings is part of what it loads, and must not lead to the user's.
            System.setProperty("aws.configFile", "/dev/null");
            System.setProperty("aws.sharedCredentialsFile", "/dev/null");
            System.setProperty("aws.accessKeyId", "none");
            System.setProperty("aws.secretAccessKey", "none");
            System.setProperty(
                    "aws.endpointUrlS3",
                    "http://" + LOOPBACK + ":" + store.getAddress().getPort());
            ObjectStore bucket = BucketStore.at(BucketAddress.parse("s3://warm-up"));
            bucket.list("a");
            bucket.read("a/b");
            bucket.find("absent");
        } finally {
            store.stop(0);
        }
    }
}

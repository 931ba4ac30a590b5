package io.clpulse.storage.store;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * S3Proxy on loopback, with its objects in memory. One serves all tests of a JVM, and ends with it. Unlike S3, it lists
 * an object that is being written, as {@code KEY-UUID}.
 */
public final class S3Server {
    private static final String ACCESS_KEY = "test-access-key";
    private static final String SECRET_KEY = "test-secret-key";
    private static final Pattern STARTED = Pattern.compile("Started .*Connector.*127\\.0\\.0\\.1:(\\d+)");

    private static BucketEndpoint endpoint;
    // Held so that its pipe stays open.
    private static Process process;

    private S3Server() {}

    /** A new, empty bucket. */
    public static TestBucket newBucket() {
        return TestBucket.createAt(endpoint());
    }

    public static synchronized BucketEndpoint endpoint() {
        if (endpoint == null) {
            try {
                endpoint = new BucketEndpoint(URI.create("http://127.0.0.1:" + start()), ACCESS_KEY, SECRET_KEY);
            } catch (IOException | URISyntaxException e) {
                throw new IllegalStateException("Cannot start S3Proxy", e);
            }
        }
        return endpoint;
    }

    private static int start() throws IOException, URISyntaxException {
        // The build puts it beside this module's test classes and their jar.
        Path jar = Path.of(S3Server.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .resolveSibling("s3proxy-jar-with-dependencies.jar");
        Path log = Files.createTempFile(jar.getParent(), "s3proxy-", ".log");
        process = new ProcessBuilder(
                        "sh",
                        "-c",
                        // The pipe closes however this JVM ends.
                        "\"$@\" & read -r _; kill -9 $!",
                        "sh",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "@" + jar.resolveSibling("../../config/test-jvm.options"),
                        "-Djclouds.provider=transient",
                        "-Ds3proxy.endpoint=http://127.0.0.1:0",
                        "-Ds3proxy.authorization=aws-v4",
                        "-Ds3proxy.identity=" + ACCESS_KEY,
                        "-Ds3proxy.credential=" + SECRET_KEY,
                        "-jar",
                        jar.toString(),
                        "--properties",
                        "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
        Matcher started = await("S3Proxy, whose log is " + log)
                .atMost(Duration.ofMinutes(2))
                .until(() -> STARTED.matcher(Files.readString(log)), Matcher::find);
        return Integer.parseInt(started.group(1));
    }
}

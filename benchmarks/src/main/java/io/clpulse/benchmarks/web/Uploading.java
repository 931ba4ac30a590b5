package io.clpulse.benchmarks.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/** One client that uploads a log of one test, waits for its judgement, and goes on with the next. */
final class Uploading {
    private static final int WARM_UP = 100;
    private static final int UPLOADS = 200;
    private static final byte[] LOG = """
            [==========] Running 1 test from 1 test suite.
            [ RUN      ] Maths.sin
            [       OK ] Maths.sin (1 ms)
            [==========] 1 test from 1 test suite ran. (1 ms total)
            [  PASSED  ] 1 test.
            """.getBytes(UTF_8);

    private Uploading() {}

    static void measure(Server server) throws IOException {
        double cold = perSecond(server, 0, WARM_UP);
        System.out.printf(
                "Small uploads with wait=true: %.1f a second for the first %d, then %.1f%n",
                cold, WARM_UP, perSecond(server, WARM_UP, UPLOADS));
    }

    private static double perSecond(Server server, int first, int count) throws IOException {
        long startNs = System.nanoTime();
        for (int position = first; position < first + count; position++) {
            HttpURLConnection upload = (HttpURLConnection)
                    URI.create(server.url() + "/api/v1/ingest?suite=small&wait=true&position=" + position)
                            .toURL()
                            .openConnection();
            upload.setDoOutput(true);
            upload.setRequestProperty("Content-Type", "text/plain");
            upload.getOutputStream().write(LOG);
            try (InputStream answer = upload.getInputStream()) {
                if (!new ObjectMapper().readTree(answer).path("regressions").isNumber()) {
                    throw new IOException("upload " + position + " was not judged");
                }
            }
        }
        return count * 1e9 / (System.nanoTime() - startNs);
    }
}

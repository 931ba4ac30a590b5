package io.clpulse.ingest.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.Optional;

/** A server's answer, whose body is read as it arrives. */
public final class ServerReply implements Closeable {
    private static final int LONGEST_ERROR_BYTES = 1 << 20;

    private final HttpResponse<InputStream> response;

    ServerReply(HttpResponse<InputStream> response) {
        this.response = response;
    }

    public int status() {
        return response.statusCode();
    }

    public Optional<String> header(String name) {
        return response.headers().firstValue(name);
    }

    /** Reading it throws if it breaks off, or stays silent for too long. */
    public InputStream body() {
        return response.body();
    }

    /** The reason in a refusal. Empty if something other than clpulse answered. */
    public Optional<String> error() throws IOException {
        byte[] text = body().readNBytes(LONGEST_ERROR_BYTES);
        try {
            return Optional.ofNullable(
                    new ObjectMapper().readTree(text).path("error").textValue());
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        body().close();
    }
}

package io.clpulse.storage.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object's bytes. A body that breaks off goes on where it stopped, in the same version, and never just ends. */
final class BucketDownload extends InputStream {
    private static final int MAX_BREAKS = 4;

    private final BucketClient client;
    private final String key;
    private final String url;
    private final GetObjectRequest request;
    private final GetObjectResponse whole;
    private ResponseInputStream<GetObjectResponse> body;
    private long position;
    private int breaks;
    private boolean closed;

    BucketDownload(BucketClient client, BucketAddress address, String key) throws IOException {
        this.client = client;
        this.key = key;
        url = address.url(key);
        request = GetObjectRequest.builder()
                .bucket(address.bucket())
                .key(address.fullKey(key))
                .build();
        body = get(request);
        whole = body.response();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        while (!closed) {
            String problem = "it ended early";
            try {
                int count = body.read(buffer, offset, length);
                position += Math.max(count, 0);
                // A chunked body has no length, and the HTTP client knows its end.
                if (count >= 0 || whole.contentLength() == null || isComplete()) {
                    return count;
                }
            } catch (IOException | SdkException e) {
                problem = e.getClass().getSimpleName();
            }
            resume(problem);
        }
        throw new IOException("cannot read " + url + " after closing it");
    }

    @Override
    public void close() throws IOException {
        closed = true;
        if (!isComplete()) {
            // Closing would read all the rest, to keep the connection.
            body.abort();
        } else {
            body.close();
        }
    }

    private boolean isComplete() {
        return Objects.equals(whole.contentLength(), position);
    }

    private void resume(String problem) throws IOException {
        body.abort();
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("interrupted while reading " + url);
        }
        String brokeOff = "cannot read " + url + ": the reply broke off after " + position + " bytes (" + problem + ")";
        if (++breaks > MAX_BREAKS) {
            throw new BucketException(brokeOff + ". Check the network and the store's health.");
        }
        body = get(request.toBuilder().range("bytes=" + position + "-").build());
        GetObjectResponse rest = body.response();
        if (!Objects.equals(rest.eTag(), whole.eTag())
                || !String.valueOf(rest.contentRange()).startsWith("bytes " + position + "-")) {
            close();
            throw new BucketException(brokeOff + ", and the store no longer has the rest of that version.");
        }
    }

    private ResponseInputStream<GetObjectResponse> get(GetObjectRequest wanted) throws IOException {
        try {
            return client.send("read", key, s3 -> s3.getObject(wanted));
        } catch (BucketException e) {
            throw e.isMissingKey() ? new NoSuchFileException(url) : e;
        }
    }
}

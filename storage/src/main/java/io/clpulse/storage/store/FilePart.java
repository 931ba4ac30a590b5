package io.clpulse.storage.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.BoundedInputStream;
import software.amazon.awssdk.core.sync.RequestBody;

/** The bytes of a file that one request carries. Each attempt reads them anew, so none is held in memory. */
record FilePart(Path file, long offset, long bytes) {
    RequestBody body() {
        return RequestBody.fromContentProvider(
                () -> {
                    try {
                        return open();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                bytes,
                "application/octet-stream");
    }

    /** For Content-MD5, the one checksum that every store checks. */
    String md5() throws IOException {
        try (InputStream content = open()) {
            return Base64.getEncoder().encodeToString(DigestUtils.md5(content));
        }
    }

    private InputStream open() throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(Channels.newInputStream(FileChannel.open(file).position(offset)))
                .setMaxCount(bytes)
                .get();
    }
}

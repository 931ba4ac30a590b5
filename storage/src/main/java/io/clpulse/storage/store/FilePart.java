package io.clpulse.storage.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.input.BoundedInputStream;
import software.amazon.awssdk.core.sync.RequestBody;

/** The bytes of a file that one request carries. Each attempt reads them anew, so none is held in memory. */
final class FilePart implements Closeable {
    private final Path file;
    private final long offset;
    private final long bytes;
    // The SDK asks for a stream to sign and one to send, and does not close them all.
    private final Queue<FileChannel> opened = new ConcurrentLinkedQueue<>();

    FilePart(Path file, long offset, long bytes) {
        this.file = file;
        this.offset = offset;
        this.bytes = bytes;
    }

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

    @Override
    public void close() throws IOException {
        for (FileChannel channel : opened) {
            channel.close();
        }
    }

    private InputStream open() throws IOException {
        FileChannel channel = FileChannel.open(file);
        opened.add(channel);
        return BoundedInputStream.builder()
                .setInputStream(Channels.newInputStream(channel.position(offset)))
                .setMaxCount(bytes)
                .get();
    }
}

package io.clpulse.ingest.read;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.clpulse.schemas.problem.Problems;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.commons.compress.utils.BoundedSeekableByteChannelInputStream;
import org.apache.commons.io.IOUtils;

/** A file that loses its name as it is made, so that not even a killed process leaves it behind. */
final class Scratch implements Closeable {
    private final Path folder;
    private final FileChannel channel;
    private long size;

    Scratch(Path folder) {
        this.folder = folder;
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            channel = FileChannel.open(
                    folder.resolve(".unpacking-" + UUID.randomUUID()), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }

    void append(byte[] bytes, int length) {
        ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
        try {
            while (rest.hasRemaining()) {
                size += channel.write(rest, size);
            }
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }

    long size() {
        return size;
    }

    InputStream read(long offset, long length) {
        return new BoundedSeekableByteChannelInputStream(offset, length, channel);
    }

    FileChannel channel() {
        return channel;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}

package io.clpulse.executor.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file of a capture, named by a hash of its content. So within one capture, equal records mean equal bytes. */
public record CapturedBytes(String file, long size) implements Serializable {
    public Path path() {
        return Path.of(file);
    }

    public byte[] read() throws IOException {
        return Files.readAllBytes(path());
    }

    public String text() throws IOException {
        return new String(read(), UTF_8);
    }
}

package io.clpulse.executor.framework;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The OpenCL C files of the built-in suites. */
public final class Resources {
    private Resources() {}

    /** The name is as in smoke/calls.cl. */
    public static String text(String name) {
        try (InputStream input = Resources.class.getResourceAsStream("/io/clpulse/executor/suites/" + name)) {
            return new String(requireNonNull(input, name).readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

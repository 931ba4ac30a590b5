package io.clpulse.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A DuckDB query over the archive's views, with {@code ?} or {@code $1} for its parameters. */
public record Sql(String text) {
    public static Sql of(String text) {
        return new Sql(text);
    }

    /** Reads resources that lie beside the class, such as {@code runs.sql}, and joins them in this order. */
    public static Sql load(Class<?> owner, String... names) {
        return new Sql(Stream.of(names).map(name -> read(owner, name)).collect(Collectors.joining()));
    }

    private static String read(Class<?> owner, String name) {
        String resource = name.endsWith(".sql") ? name : name + ".sql";
        try (InputStream in = owner.getResourceAsStream(resource)) {
            if (in == null) {
                throw new IllegalArgumentException("no resource %s beside %s".formatted(resource, owner.getName()));
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

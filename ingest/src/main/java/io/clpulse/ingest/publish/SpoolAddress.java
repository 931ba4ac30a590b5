package io.clpulse.ingest.publish;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Where a spool's run is to go. It holds no token and no password.
 *
 * @param place a server's URL, or a cluster's brokers with commas; else empty
 */
public record SpoolAddress(Kind kind, String place) {
    public static final SpoolAddress LOCAL = new SpoolAddress(Kind.LOCAL, "");
    public static final SpoolAddress NONE = new SpoolAddress(Kind.NONE, "");
    public static final SpoolAddress UNKNOWN = new SpoolAddress(Kind.UNKNOWN, "");

    public enum Kind {
        /** The data folder's own pipeline. */
        LOCAL,
        SERVER,
        KAFKA,
        /** Release 0.1.0 noted no address. Such a spool goes where the next command on its folder sends. */
        NONE,
        /** Damaged, or written by a later release. Such a spool goes nowhere until it is redirected. */
        UNKNOWN
    }

    /** Takes an HTTP or HTTPS URL with a host. Spellings of one URL give one address. */
    public static SpoolAddress server(URI url) {
        String scheme = url.getScheme().toLowerCase(Locale.ROOT);
        boolean usualPort = url.getPort() < 0 || url.getPort() == (scheme.equals("https") ? 443 : 80);
        return new SpoolAddress(
                Kind.SERVER,
                scheme + "://" + url.getHost().toLowerCase(Locale.ROOT) + (usualPort ? "" : ":" + url.getPort())
                        + url.getRawPath().replaceFirst("/+$", ""));
    }

    public static SpoolAddress kafka(String brokers) {
        return new SpoolAddress(
                Kind.KAFKA,
                Arrays.stream(brokers.split(","))
                        .map(broker -> broker.strip().replaceFirst(".*@", ""))
                        .collect(joining(",")));
    }

    /** Reads what {@link #line} wrote. What follows the first line is left over from a longer address. */
    public static SpoolAddress parse(String text) {
        if (text.isEmpty()) {
            return NONE;
        }
        String line = text.substring(0, text.indexOf('\n') + 1);
        String place = line.substring(line.indexOf(' ') + 1).strip();
        if (line.equals(LOCAL.line())) {
            return LOCAL;
        }
        if (line.matches("kafka \\S+\n")) {
            return kafka(place);
        }
        try {
            boolean isServer =
                    line.matches("server https?://\\S+\n") && URI.create(place).getHost() != null;
            return isServer ? server(URI.create(place)) : UNKNOWN;
        } catch (IllegalArgumentException e) {
            return UNKNOWN;
        }
    }

    public String line() {
        return (kind.name().toLowerCase(Locale.ROOT) + " " + place).strip() + "\n";
    }

    /** Two lists of brokers name one cluster if they have a broker in common. */
    public boolean isSameAs(SpoolAddress other) {
        boolean clusters = kind == Kind.KAFKA && other.kind == Kind.KAFKA;
        return clusters ? !Collections.disjoint(brokers(), other.brokers()) : equals(other);
    }

    /** Whether a spool with that address may be sent here. */
    public boolean takes(SpoolAddress address) {
        return address.kind == Kind.NONE || isSameAs(address);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case LOCAL -> "the data folder's own archive";
            case SERVER -> "the server " + place;
            case KAFKA -> "Kafka at " + place;
            case NONE -> "the next command's destination";
            case UNKNOWN -> "a destination that cannot be read";
        };
    }

    private List<String> brokers() {
        return List.of(place.toLowerCase(Locale.ROOT).split(","));
    }
}

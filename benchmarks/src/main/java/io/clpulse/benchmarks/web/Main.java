package io.clpulse.benchmarks.web;

import java.util.List;

/** Measures a real {@code clpulse serve}: {@code scripts/benchmark web [latency|open]}, by default both. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        List<String> parts = arguments.length == 0 ? List.of("latency", "open") : List.of(arguments);
        for (String part : parts) {
            try (Server server = new Server()) {
                switch (part) {
                    case "latency" -> new Latency(server).measure();
                    case "open" -> new Opening(server).measure();
                    default -> throw new IllegalArgumentException("no part " + part + "; use latency or open");
                }
            }
        }
    }
}

package io.clpulse.benchmarks.web;

/** Measures a real {@code clpulse serve}: {@code scripts/benchmark web [PER_SECOND [VERDICTS]]}. 0 skips its part. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        int perSecond = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 10_000;
        int verdicts = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 800_000;
        try (Server server = new Server()) {
            Uploading.measure(server);
        }
        if (perSecond > 0) {
            Latency.measure(perSecond);
        }
        if (verdicts > 0) {
            try (Server server = new Server()) {
                new Opening(server, verdicts).measure();
            }
        }
    }
}

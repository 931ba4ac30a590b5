package io.clpulse.executor.wrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a program for the names of its tests. */
final class Listing implements ProcessSupervisor.Observer {
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final int MAX_BYTES = 64 << 20;

    private final String signOfRunning;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private final long startNs = System.nanoTime();
    private boolean refused;

    private Listing(String signOfRunning) {
        this.signOfRunning = signOfRunning;
    }

    /** Empty when the command does not pass arguments on to one harness. */
    static Optional<Suite> ask(Harness harness, ProcessSupervisor supervisor) throws IOException, InterruptedException {
        Listing listing = new Listing(harness.signOfRunning());
        Exit exit = supervisor.run(harness.program().builder(harness.listing()), listing);
        if (listing.refused || !(exit instanceof Exit.Returned)) {
            return Optional.empty();
        }
        return Optional.of(harness.suite(listing.text.toString(UTF_8)))
                .filter(suite -> !suite.tests().isEmpty());
    }

    @Override
    public void output(byte[] bytes, int length) {
        refused |= text.size() > MAX_BYTES || new String(bytes, 0, length, UTF_8).contains(signOfRunning);
        if (!refused) {
            text.write(bytes, 0, length);
        }
    }

    @Override
    public @Nullable Duration overrun() {
        return refused || System.nanoTime() - startNs > LIMIT.toNanos() ? LIMIT : null;
    }
}

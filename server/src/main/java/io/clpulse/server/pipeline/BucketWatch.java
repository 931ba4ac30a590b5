package io.clpulse.server.pipeline;

import io.clpulse.storage.Archive;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Notices that the archive's bucket fails or is silent, also on a server that has nothing to store. */
final class BucketWatch implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);

    private final Archive archive;
    private final Chore looks;
    private volatile @Nullable Deadline answerDue;

    BucketWatch(Archive archive) {
        this.archive = archive;
        this.looks = new Chore("look at the bucket", INTERVAL, this::look);
    }

    /** It does not block. */
    Optional<String> problem() {
        Deadline due = answerDue;
        return looks.problem()
                .or(() -> due != null && due.passed().getAsBoolean()
                        ? Optional.of("the store of %s has not answered for %d s"
                                .formatted(archive.site(), LONGEST_SILENCE.toSeconds()))
                        : Optional.empty());
    }

    @Override
    public void close() {
        looks.close();
    }

    private void look() {
        answerDue = Deadline.after(LONGEST_SILENCE);
        try {
            archive.poll();
        } finally {
            answerDue = null;
        }
    }
}

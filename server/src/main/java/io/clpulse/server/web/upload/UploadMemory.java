package io.clpulse.server.web.upload;

import io.clpulse.processors.run.RunWeight;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the heap that uploaded runs take until they are judged. Once they hold a quarter of what one run may, one
 * upload at a time goes on and the others wait, which slows their senders down. A small upload never waits.
 */
final class UploadMemory {
    private static final long POLL_MS = 100;

    private final ServerLimits limits;
    private final long sharedBytes;
    private final Predicate<UploadedRun> isJudged;
    private final Set<Share> shares = new HashSet<>();
    private @Nullable Share leader;
    private long heldBytes;

    UploadMemory(ServerLimits limits, Predicate<UploadedRun> isJudged) {
        this.limits = limits;
        this.sharedBytes = limits.runBytes() / 4;
        this.isJudged = isJudged;
    }

    /** @param cut is told why, before the reading of the upload is ended with an InputException */
    Share share(Consumer<Refusal> cut) {
        return new Share(cut);
    }

    /** False if the upload has waited too long. */
    private synchronized boolean take(Share share, long bytes) throws InterruptedException {
        long sinceNs = System.nanoTime();
        while (!share.isSmall() && heldBytes > sharedBytes && !share.equals(leader)) {
            releaseJudged();
            if (leader == null) {
                leader = heldBytes > sharedBytes ? share : null;
            } else if (hasWaitedLong(sinceNs)) {
                return false;
            } else {
                wait(POLL_MS);
            }
        }
        shares.add(share);
        share.bytes += bytes;
        heldBytes += bytes;
        return true;
    }

    private synchronized void end(Share share, List<UploadedRun> runs) {
        share.unjudged = share.isSmall() && !share.equals(leader) ? List.of() : runs;
        share.endedAtNs = System.nanoTime();
        releaseJudged();
    }

    private void releaseJudged() {
        for (Share share : List.copyOf(shares)) {
            List<UploadedRun> runs = share.unjudged;
            if (runs != null && (hasWaitedLong(share.endedAtNs) || runs.stream().allMatch(isJudged))) {
                shares.remove(share);
                heldBytes -= share.bytes;
                leader = share.equals(leader) ? null : leader;
            }
        }
    }

    private boolean hasWaitedLong(long sinceNs) {
        return System.nanoTime() - sinceNs > limits.answerWait().toNanos();
    }

    /** One upload's part. */
    final class Share {
        private final Consumer<Refusal> cut;
        private long bytes;
        private long endedAtNs;

        /** Null while the upload is read. */
        private @Nullable List<UploadedRun> unjudged;

        private Share(Consumer<Refusal> cut) {
            this.cut = cut;
        }

        /** Passes on what there is memory for. */
        RunSink weighing(RunSink run) {
            RunWeight weight = new RunWeight(limits.runBytes());
            return new RunSink() {
                @Override
                public void describe(RunInfo facts) {
                    run.describe(facts);
                }

                @Override
                public void emit(SpecificRecord payload) {
                    if (payload instanceof Verdict verdict) {
                        admit(weight, verdict);
                    }
                    run.emit(payload);
                }
            };
        }

        /** The share is held until these runs are judged. */
        void end(List<UploadedRun> runs) {
            UploadMemory.this.end(this, runs);
        }

        private void admit(RunWeight weight, Verdict verdict) {
            long added = weight.add(verdict);
            if (weight.isOverLimit()) {
                throw refuse(413, weight.excess());
            }
            try {
                if (added > 0 && !take(this, added)) {
                    throw refuse(503, "other uploads have held the server's memory too long; send this one again");
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw refuse(503, "the server is stopping");
            }
        }

        private InputException refuse(int status, String reason) {
            cut.accept(new Refusal(status, reason));
            return new InputException(reason);
        }

        private boolean isSmall() {
            return bytes <= sharedBytes / limits.uploads();
        }
    }
}

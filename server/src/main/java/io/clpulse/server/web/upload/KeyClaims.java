package io.clpulse.server.web.upload;

import static java.util.Comparator.comparing;

import io.clpulse.query.amend.Amended;
import io.clpulse.query.gate.TaggedRuns;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.server.pipeline.Deadline;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Refusal;
import io.clpulse.server.web.http.ServerLimits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Lets one request at a time use an Idempotency-Key, and tells it what the earlier ones stored. Its calls block. */
final class KeyClaims {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration QUERY_POLL = Duration.ofMillis(500);

    private final Pipeline pipeline;
    private final ServerLimits limits;
    private final SpooledUploads spooled;
    private final TaggedRuns archived;
    private final Map<String, Claim> holders = new ConcurrentHashMap<>();

    KeyClaims(Pipeline pipeline, ServerLimits limits) {
        this.pipeline = pipeline;
        this.limits = limits;
        this.spooled = new SpooledUploads(pipeline.folder().spools());
        this.archived = new TaggedRuns(pipeline.database());
    }

    /** Waits for the request that has the key, and ends it if it is this one's first attempt and has fallen silent. */
    Claim claim(UploadKey key, BodyStream body) {
        Claim claim = new Claim(key, body);
        claim.await("is still being read", POLL, () -> {
            Claim holder = holders.putIfAbsent(key.text(), claim);
            if (holder != null && holder.key.equals(key) && holder.body.hasBeenSilentFor(ServerLimits.RETRY_PATIENCE)) {
                holder.body.cut(new Refusal(409, "it fell silent, and a retry took its place"));
            }
            return holder == null;
        });
        return claim;
    }

    /** One request's hold on its key. */
    final class Claim implements AutoCloseable {
        private final UploadKey key;
        private final BodyStream body;
        private final Deadline deadline;
        private final List<UploadAttempt> earlier = new ArrayList<>();

        private Claim(UploadKey key, BodyStream body) {
            this.key = key;
            this.body = body;
            this.deadline = Deadline.after(limits.answerWait())
                    .orWhen(() -> body.whyCut().isPresent());
        }

        /** The attempt that has used the key up: it was read to its end, and none of its runs has been removed. */
        Optional<UploadAttempt> stored() {
            await("is still on its way to the archive", QUERY_POLL, () -> {
                earlier.clear();
                earlier.addAll(attempts());
                return earlier.stream().anyMatch(this::stands)
                        || earlier.stream().noneMatch(UploadAttempt::isUnderWay);
            });
            return earlier.stream()
                    .filter(this::stands)
                    .min(comparing(attempt -> attempt.runs().get(0).runId()));
        }

        /**
         * Removes what is left of the attempts that {@link #stored} found wanting. History must have forgotten them
         * before the retry is judged, or a log's first half would excuse the failures of the whole.
         */
        void removeRemains() {
            List<UploadedRun> remains = earlier.stream()
                    .filter(attempt -> attempt.hasLabelsOf(key))
                    .flatMap(attempt -> attempt.runs().stream())
                    .filter(run -> !isRemoved(run))
                    .toList();
            if (remains.isEmpty()) {
                return;
            }
            await(
                    "is still being judged",
                    POLL,
                    () -> remains.stream()
                            .allMatch(run -> pipeline.archive()
                                    .isSettled(run.runId(), run.summary().getLastSeq())));
            Amended removal = pipeline.amender()
                    .remove(remains.stream().map(UploadedRun::runId).toList());
            await("is still being removed", POLL, () -> pipeline.amender().isReplayed(removal));
        }

        @Override
        public void close() {
            holders.remove(key.text(), this);
        }

        /** The spools first: a run leaves them only once the archive has it, so none can slip between the two. */
        private List<UploadAttempt> attempts() {
            Map<String, RunSummary> runs = spooled.find(key.text());
            archived.find(UploadAttempt.KEY, key.text())
                    .forEach((runId, row) ->
                            runs.merge(runId, row, (spool, archive) -> spool.getEnding() == null ? archive : spool));
            return UploadAttempt.among(runs);
        }

        private boolean stands(UploadAttempt attempt) {
            return attempt.fingerprint() != null
                    && !attempt.isUnderWay()
                    && attempt.runs().stream().noneMatch(this::isRemoved);
        }

        private boolean isRemoved(UploadedRun run) {
            return pipeline.archive().amendments().isRemoved(run.runId());
        }

        private void await(String state, Duration pause, BooleanSupplier condition) {
            if (!deadline.await(condition, pause)) {
                throw body.whyCut()
                        .orElseGet(() -> new Refusal(
                                503,
                                "an earlier upload with this %s %s; try again".formatted(UploadKey.HEADER, state)));
            }
        }
    }
}

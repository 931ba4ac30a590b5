package io.clpulse.server.web.upload;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.ingest.read.Artifact;
import io.clpulse.ingest.read.Format;
import io.clpulse.ingest.read.Input;
import io.clpulse.ingest.read.Member;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.web.http.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Reads one body into a run for each of its logs. A body with no log opens no run; one that stops short cannot pass. */
final class Upload {
    private static final String NAME = "upload";

    private final Pipeline pipeline;
    private final KeyClaims claims;
    private final UploadMemory memory;
    private final Request request;
    private final BodyStream body;
    private final List<Ignored> passedOver = new ArrayList<>();

    /** @param formType the Content-Type of a body that is a form */
    record Request(
            RunInfo labels,
            @Nullable Format format,
            @Nullable String key,
            @Nullable String formType) {}

    record Ignored(String name, String reason) {}

    /**
     * @param runs one or more
     * @param repeated whether they are those of an earlier request
     * @param cut why only a part of the body was read, if so
     */
    record Result(
            List<UploadedRun> runs,
            List<Ignored> passedOver,
            boolean repeated,
            @Nullable Refusal cut) {}

    Upload(Pipeline pipeline, KeyClaims claims, UploadMemory memory, Request request, BodyStream body) {
        this.memory = memory;
        this.pipeline = pipeline;
        this.claims = claims;
        this.request = request;
        this.body = body;
    }

    Result read() {
        try {
            String formType = request.formType();
            UploadContent content = formType == null ? UploadContent.plain(body) : UploadContent.form(body, formType);
            if (request.labels().getSource() == null) {
                request.labels().setSource(content.filename());
            }
            String key = request.key();
            return key == null
                    ? store(content, null, () -> {})
                    : storeOnce(content, UploadKey.of(key, request.labels(), request.format()));
        } catch (IOException | InputException e) {
            throw refusal(e);
        }
    }

    private Result storeOnce(UploadContent content, UploadKey key) throws IOException {
        try (KeyClaims.Claim claim = claims.claim(key, body)) {
            Optional<UploadAttempt> first = claim.stored();
            return first.isPresent() ? repeat(content, key, first.get()) : store(content, key, claim::removeRemains);
        }
    }

    private Result store(UploadContent content, @Nullable UploadKey key, Runnable beforeFirstRun) throws IOException {
        try (Artifact artifact = open(content);
                UploadRuns runs = new UploadRuns(
                        pipeline.publisher(), request.labels(), content.expectations(), key, memory.share(body::cut))) {
            // An archive has been read whole by now, so one that was cut need make no run.
            String archiveDigest = artifact.isPlain() ? null : finish(content);
            RunInfo defaults = new RunInfo();
            defaults.setSource(name());
            try {
                readLogs(artifact, (member, input) -> {
                    if (runs.count() == 0) {
                        beforeFirstRun.run();
                    }
                    defaults.setJob(artifact.job());
                    RunInfo own = new RunInfo();
                    if (archiveDigest != null) {
                        own.setSource(member.name());
                        own.setLogDigest(key == null ? null : logDigest(archiveDigest, member.name()));
                    }
                    runs.read(input, own, defaults);
                });
                String digest = finish(content);
                RunInfo identity = new RunInfo();
                if (key != null) {
                    identity.setFingerprint(key.fingerprint(digest, content.expectations()));
                    identity.setLogDigest(logDigest(digest, name()));
                }
                return new Result(runs.finish(identity), passedOver, false, null);
            } catch (IOException | InputException e) {
                Refusal cut = refusal(e);
                if (runs.count() == 0) {
                    throw cut;
                }
                if (archiveDigest != null) {
                    runs.standInForUnread(defaults);
                }
                return new Result(runs.cut(String.valueOf(cut.getMessage())), passedOver, false, cut);
            }
        }
    }

    /** Nothing stores the list of the members that were passed over, but the same bytes give the same list. */
    private Result repeat(UploadContent content, UploadKey key, UploadAttempt first) throws IOException {
        if (!first.hasLabelsOf(key)) {
            throw key.usedFor("other labels");
        }
        try (Artifact artifact = open(content)) {
            requireRepeat(content, key, first);
            if (!artifact.isPlain()) {
                readLogs(artifact, (member, input) -> {});
            }
        } catch (InputException e) {
            requireRepeat(content, key, first);
            throw e;
        }
        return new Result(first.runs(), passedOver, true, null);
    }

    private void requireRepeat(UploadContent content, UploadKey key, UploadAttempt first) throws IOException {
        if (!key.fingerprint(finish(content), content.expectations()).equals(first.fingerprint())) {
            throw key.usedFor("another body");
        }
    }

    private Artifact open(UploadContent content) {
        return Artifact.open(content.log(), name(), pipeline.folder().root());
    }

    /** Reads all that can be read, and then throws if anything could not. */
    private void readLogs(Artifact artifact, BiConsumer<Member, Input> reader) {
        List<InputException> problems = new ArrayList<>();
        artifact.read(request.format(), new Artifact.Visitor() {
            @Override
            public void log(Member member, Input input) {
                body.whenQuiet(input::flushLog);
                try {
                    reader.accept(member, input);
                } finally {
                    body.whenQuiet(() -> {});
                }
            }

            @Override
            public void passedOver(String name, String reason) {
                passedOver.add(new Ignored(name, reason));
            }

            @Override
            public void unreadable(InputException problem) {
                problems.add(problem);
            }

            @Override
            public boolean hasStopped() {
                return !artifact.isPlain() && body.whyCut().isPresent();
            }
        });
        if (!problems.isEmpty()) {
            String more = problems.size() == 1 ? "" : " (and %d more)".formatted(problems.size() - 1);
            throw new InputException(problems.get(0).getMessage() + more, problems.get(0));
        }
    }

    /** History takes two readings of one log for one build, so that a log sent again cannot excuse itself. */
    private static String logDigest(String bytesDigest, String source) {
        return DigestUtils.sha256Hex(bytesDigest + source);
    }

    private String finish(UploadContent content) throws IOException {
        String digest = content.finish();
        if (body.whyCut().isPresent()) {
            throw new IOException("the body was cut");
        }
        return digest;
    }

    private String name() {
        return requireNonNullElse(request.labels().getSource(), NAME);
    }

    private Refusal refusal(Exception failure) {
        return body.whyCut().orElseGet(() -> Refusal.badRequest(Problems.reason(failure)));
    }
}

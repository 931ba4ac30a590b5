package io.clpulse.server.web.api;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.query.questions.EvidenceContent;
import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.EvidencePiece.Availability;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.Names;
import io.clpulse.server.web.http.Paging;
import io.clpulse.server.web.http.Query;
import io.clpulse.server.web.http.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A run's findings, builds, API errors and stacks, and the evidence that they name. */
final class EvidenceRoutes {
    private static final int SENT_AT_ONCE_BYTES = 256 << 10;

    private final Questions questions;

    EvidenceRoutes(Questions questions) {
        this.questions = questions;
    }

    Object findings(RoutingContext context) {
        Query query = Query.paged(context, "test");
        Paging paging = query.paging();
        return paging.of(questions
                .findings(context.pathParam("id"), query.text("test"), paging.slice())
                .listed());
    }

    Object builds(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest", "iteration", "which");
        Paging paging = query.paging();
        String which = requireNonNullElse(query.choice("which", Query.namesOf(StoredBuild.Which.values())), "all");
        return paging.of(questions
                .builds(
                        context.pathParam("id"),
                        TestRoutes.executions(query),
                        Names.parse(StoredBuild.Which.class, which),
                        paging.slice())
                .listed());
    }

    Object apiErrors(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest", "iteration");
        Paging paging = query.paging();
        return paging.of(questions
                .apiErrors(context.pathParam("id"), TestRoutes.executions(query), paging.slice())
                .listed());
    }

    Object stacks(RoutingContext context) {
        Query query = Query.paged(context, "test", "subtest", "iteration");
        Paging paging = query.paging();
        return paging.of(questions
                .stacks(context.pathParam("id"), TestRoutes.executions(query), paging.slice())
                .listed());
    }

    /** Whatever a piece holds, a browser takes it as plain text or saves it. */
    Download.Body content(RoutingContext context) {
        Query.of(context);
        String hash = context.pathParam("hash");
        if (!ContentHash.isValid(hash)) {
            throw Refusal.badRequest("evidence is named by its SHA-256: 64 hexadecimal digits in lower case");
        }
        EvidencePiece piece = questions.pieces(context.pathParam("id"), hash).stream()
                .findAny()
                .orElseThrow(() -> Refusal.notFound("this run gave no evidence with the hash " + hash));
        EvidenceContent content = questions
                .content(piece)
                .orElseThrow(() -> new Refusal(
                        piece.state() == Availability.PRUNED ? 410 : 404,
                        "this evidence is missing: " + piece.whyUnreadable()));
        AtomicLong sentBytes = new AtomicLong();
        Download.Parts parts = () -> Optional.of(content.read(sentBytes.get(), SENT_AT_ONCE_BYTES))
                .filter(part -> part.length > 0)
                .map(part -> {
                    sentBytes.addAndGet(part.length);
                    return Buffer.buffer(part);
                });
        return switch (content.encoding()) {
            case TEXT -> new Download.Body(Download.TEXT, null, parts);
            case ZIP -> new Download.Body("application/zip", "reproducer-" + piece.shortHash() + ".zip", parts);
            case BINARY -> new Download.Body("application/octet-stream", piece.shortHash() + ".bin", parts);
        };
    }
}

package io.clpulse.cli.questions;

import io.clpulse.query.questions.EvidenceContent;
import io.clpulse.query.questions.EvidencePiece;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.StoredApiError;
import io.clpulse.query.questions.StoredBuild;
import io.clpulse.query.questions.StoredFinding;
import io.clpulse.query.questions.StoredStack;
import io.clpulse.schemas.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Findings, stacks, builds and API errors, for programs. */
final class EvidenceColumns {
    static final Columns<StoredStack> STACKS = new Columns<StoredStack>()
            .add("test", StoredStack::test)
            .add("subtest", StoredStack::subtest)
            .add("iteration", StoredStack::iteration)
            .add("message", StoredStack::message)
            .add("api_call", StoredStack::apiCall)
            .add("stack", StoredStack::stack)
            .add("count", StoredStack::count);

    static final Columns<StoredApiError> API_ERRORS = new Columns<StoredApiError>()
            .add("test", StoredApiError::test)
            .add("api_call", StoredApiError::apiCall)
            .add("error", StoredApiError::error)
            .add("error_name", StoredApiError::errorName)
            .add("count", StoredApiError::count);

    private final Questions questions;

    EvidenceColumns(Questions questions) {
        this.questions = questions;
    }

    Columns<StoredFinding> findings() {
        return new Columns<StoredFinding>()
                .add("test", StoredFinding::test)
                .add("kind", StoredFinding::kind)
                .add("kernel", StoredFinding::kernel)
                .add("summary", StoredFinding::summary)
                .add("build_id", StoredFinding::buildId)
                .add("launch_index", StoredFinding::launchIndex)
                .add("reference", StoredFinding::reference)
                .add("notes", StoredFinding::notes)
                .add("detail", finding -> piece(finding.detail(), true))
                .add("source", finding -> piece(finding.source(), true))
                .add("reproducer", finding -> piece(finding.reproducer(), false));
    }

    /** A run can build thousands of programs, so those of no failure come with their texts only on request. */
    Columns<StoredBuild> builds(boolean everyText) {
        return new Columns<StoredBuild>()
                .add("build_id", StoredBuild::buildId)
                .add("test", StoredBuild::test)
                .add("test_count", StoredBuild::testCount)
                .add("form", StoredBuild::form)
                .add("api_call", StoredBuild::apiCall)
                .add("error", StoredBuild::error)
                .add("error_name", StoredBuild::errorName)
                .add("in_flight", StoredBuild::inFlight)
                .add("behind_failure", StoredBuild::behindFailure)
                .add("kernels", StoredBuild::kernels)
                .add("source", build -> piece(build.source(), everyText || matters(build)))
                .add("options", build -> piece(build.options(), everyText || matters(build)))
                .add("log", build -> piece(build.log(), everyText || matters(build)));
    }

    private static boolean matters(StoredBuild build) {
        return build.error() != null || build.inFlight() || build.behindFailure();
    }

    private @Nullable Map<String, @Nullable Object> piece(@Nullable EvidencePiece named, boolean withText) {
        if (named == null) {
            return null;
        }
        Optional<EvidenceContent> content = withText ? questions.content(named) : Optional.empty();
        EvidencePiece piece = withText && content.isEmpty() ? named.unreadable() : named;
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("hash", piece.hash());
        fields.put("state", Names.of(piece.state()));
        fields.put("size_bytes", piece.sizeBytes());
        fields.put("why_missing", piece.whyMissing());
        fields.put("text", content.flatMap(EvidenceContent::text).orElse(null));
        return fields;
    }
}

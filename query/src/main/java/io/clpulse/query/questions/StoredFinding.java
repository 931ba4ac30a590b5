package io.clpulse.query.questions;

import io.clpulse.schemas.avro.FindingKind;
import org.jspecify.annotations.Nullable;

/**
 * What explaining a failed test found.
 *
 * @param notes what could not be captured or replayed
 * @param detail a text with the argument, where it differs and the values
 * @param reproducer a zip file
 */
public record StoredFinding(
        String runId,
        String test,
        FindingKind kind,
        String summary,
        @Nullable String kernel,
        @Nullable String buildId,
        @Nullable Long launchIndex,
        @Nullable String reference,
        @Nullable String notes,
        @Nullable EvidencePiece detail,
        @Nullable EvidencePiece source,
        @Nullable EvidencePiece reproducer) {}

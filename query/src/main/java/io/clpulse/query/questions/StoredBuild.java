package io.clpulse.query.questions;

import io.clpulse.schemas.avro.ProgramForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The builds of one program that ended alike.
 *
 * @param test one that built it; null outside any test
 * @param testCount how many tests did
 * @param behindFailure a test that failed built it or launched a kernel of it
 * @param kernels those that were launched, else those that it holds
 */
public record StoredBuild(
        String buildId,
        @Nullable String test,
        long testCount,
        ProgramForm form,
        String apiCall,
        @Nullable Long error,
        @Nullable String errorName,
        boolean inFlight,
        boolean behindFailure,
        List<String> kernels,
        @Nullable EvidencePiece source,
        @Nullable EvidencePiece options,
        @Nullable EvidencePiece log) {

    /** Which builds are asked for. One that never returned has failed. */
    public enum Which {
        ALL,
        FAILED,
        /** Those that succeeded and are behind a failure. */
        SUSPECT
    }
}

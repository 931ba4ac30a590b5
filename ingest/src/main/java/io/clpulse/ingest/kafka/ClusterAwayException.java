package io.clpulse.ingest.kafka;

import io.clpulse.schemas.problem.EnvironmentException;

/** The cluster is down, slow or still starting, so the same request may succeed later. */
public final class ClusterAwayException extends EnvironmentException {
    private static final long serialVersionUID = 1L;

    ClusterAwayException(String message, Throwable cause) {
        super(message, cause);
    }
}

package io.clpulse.ingest.delivery;

import io.clpulse.schemas.avro.Outcome;

/** The stored run that a file was read as. */
public record IngestedRun(String runId, Outcome outcome) {}

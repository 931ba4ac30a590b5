package io.clpulse.server.web.upload;

import io.clpulse.schemas.avro.RunSummary;

/** A run that an upload made, and the label of the format that its log was read as. */
record UploadedRun(String runId, String format, RunSummary summary) {}

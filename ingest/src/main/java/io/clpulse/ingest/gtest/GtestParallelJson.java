package io.clpulse.ingest.gtest;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Severity;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.io.Reader;

/** The JSON that gtest-parallel dumps: every attempt of each test, with skips counted as passes. */
public final class GtestParallelJson {
    private GtestParallelJson() {}

    public static Ending read(Reader text, Results results) throws IOException {
        results.facts().harness("gtest", "gtest");
        return JsonDocument.read(
                text,
                results,
                json -> json.members(name -> {
                    switch (name) {
                        case "tests" -> json.members(test -> readTest(test, json.value(), results));
                        case "seconds_since_epoch" ->
                            Times.epoch(json.value().asDouble()).ifPresent(results.facts()::startedAt);
                        case "interrupted" -> {
                            if (json.value().asBoolean()) {
                                results.notice(Severity.INCOMPLETE, "gtest-parallel was interrupted");
                            }
                        }
                        default -> {}
                    }
                }));
    }

    /** The file does not tell retries from repeats, so no pass makes up for a failure. */
    private static void readTest(String name, JsonNode entry, Results results) {
        if (!entry.path("actual").isTextual()) {
            entry.properties().forEach(child -> readTest(name + "." + child.getKey(), child.getValue(), results));
            return;
        }
        String[] attempts = entry.path("actual").asText().strip().split("\\s+", -1);
        for (int index = 0; index < attempts.length; index++) {
            Verdict verdict = results.next(name).verdict(status(attempts[index]));
            verdict.setDurationNs(
                    Times.secondsAsNs(entry.path("times").path(index).asText()));
            verdict.setDurationResolutionNs(verdict.getDurationNs() == null ? null : Times.MILLISECOND_NS);
            results.emit(verdict);
        }
    }

    private static Status status(String word) {
        return switch (word) {
            case "PASS" -> Status.PASS;
            case "FAIL" -> Status.FAIL;
            case "SKIP" -> Status.SKIP;
            case "CRASH" -> Status.CRASH;
            case "TIMEOUT" -> Status.TIMEOUT;
            default -> Status.INCOMPLETE;
        };
    }
}

package io.clpulse.cli.delivery;

import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TimingSummaries;
import java.util.List;

/** Cuts a summary down to what a question about flakes needs, which is little even of a large run. */
public final class FailedParts {
    private FailedParts() {}

    /** The same parts, without the timings and the tests that never failed. */
    public static List<Summary> of(List<Summary> parts) {
        return parts.stream()
                .map(part -> new Summary(
                        part.getRunId(),
                        part.getVersion(),
                        part.getPart(),
                        part.getParts(),
                        part.getTime(),
                        reduced(part.getPayload())))
                .toList();
    }

    private static Object reduced(Object payload) {
        if (payload instanceof TestSummaries batch) {
            return new TestSummaries(batch.getTests().stream()
                    .filter(test -> test.getFailures() > 0)
                    .toList());
        }
        return payload instanceof TimingSummaries ? new TimingSummaries(List.of()) : payload;
    }
}

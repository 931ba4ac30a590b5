package io.clpulse.server.web.upload;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;

import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunSummary;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * The runs that one request with an Idempotency-Key made, in their order. Their facts are the key's only record: each
 * has the properties below from its first event, and the last gets a fingerprint once the whole body has been read.
 */
record UploadAttempt(List<UploadedRun> runs) {
    static final String KEY = "upload_key";
    private static final String LABELS = "upload_labels";
    private static final String ID = "upload_attempt";
    private static final String PART = "upload_part";
    private static final String FORMAT = "upload_format";

    /** The properties of an attempt's run. Parts count from 1. */
    static Map<String, String> properties(UploadKey key, String attemptId, int part, String format) {
        return Map.of(
                KEY,
                key.text(),
                LABELS,
                key.labelsDigest(),
                ID,
                attemptId,
                PART,
                Integer.toString(part),
                FORMAT,
                format);
    }

    /** Sorts the runs of one key, given by id, into their attempts. */
    static List<UploadAttempt> among(Map<String, RunSummary> summaries) {
        return summaries.entrySet().stream()
                .map(run -> new UploadedRun(run.getKey(), property(run.getValue(), FORMAT), run.getValue()))
                .filter(run -> part(run) > 0)
                .sorted(comparingInt(UploadAttempt::part).thenComparing(UploadedRun::runId))
                .collect(groupingBy(run -> property(run.summary(), ID)))
                .values()
                .stream()
                .map(UploadAttempt::new)
                .toList();
    }

    boolean hasLabelsOf(UploadKey key) {
        return property(last().summary(), LABELS).equals(key.labelsDigest());
    }

    /** Null unless the body was read to its end. */
    @Nullable
    String fingerprint() {
        boolean lost = runs.stream().anyMatch(run -> run.summary().getEnding() == Ending.LOST);
        return lost ? null : last().summary().getInfo().getFingerprint();
    }

    /** Whether a run of it is still open, or has yet to reach the archive from another server. */
    boolean isUnderWay() {
        return runs.stream().anyMatch(run -> run.summary().getEnding() == null) || part(last()) > runs.size();
    }

    private UploadedRun last() {
        return runs.get(runs.size() - 1);
    }

    private static int part(UploadedRun run) {
        return NumberUtils.toInt(property(run.summary(), PART));
    }

    private static String property(RunSummary run, String name) {
        Map<String, String> properties = run.getInfo().getProperties();
        return properties == null ? "" : properties.getOrDefault(name, "");
    }
}

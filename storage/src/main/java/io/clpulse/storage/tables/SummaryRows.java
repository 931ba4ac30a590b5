package io.clpulse.storage.tables;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.RunVersions;
import io.clpulse.schemas.UndecodableException;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.schemas.avro.TestSummaries;
import io.clpulse.schemas.avro.TimingSummaries;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores a summary's parts as they come. The views count them, and show a version only once it is whole. */
final class SummaryRows implements TopicRows {
    private final Codec<Summary> codec = Codec.summaries();
    private final String topicId;
    private final int partition;

    SummaryRows(String topicId, int partition) {
        this.topicId = topicId;
        this.partition = partition;
    }

    boolean isOf(String otherTopicId, int otherPartition) {
        return topicId.equals(otherTopicId) && partition == otherPartition;
    }

    @Override
    public void add(Batch batch, long offset, byte @Nullable [] value)
            throws IOException, UndecodableException, ImpossibleRecordException {
        RejectLog.keepSchemaOf(batch, value);
        Summary summary = codec.decode(value);
        int part = summary.getPart();
        boolean closing = summary.getPayload() instanceof RunSummary;
        if (part < 0 || part >= summary.getParts() || closing != (part == summary.getParts() - 1)) {
            throw new ImpossibleRecordException("a %s cannot be part %d of %d"
                    .formatted(summary.getPayload().getClass().getSimpleName(), part, summary.getParts()));
        }
        boolean ended = RunVersions.hasEnded(summary.getVersion());
        if (ended && closing) {
            batch.markEndOfRun();
        }
        String key = Identities.summaryParts(summary.getRunId(), summary.getVersion());
        if ((ended || !closing) && !batch.claim(key).take(part, closing ? Identities.LAST_PART : part)) {
            return;
        }
        if (summary.getPayload() instanceof TestSummaries tests) {
            addPart(batch, StoredTable.TEST_SUMMARY_VERSIONS, summary, tests.getTests());
        } else if (summary.getPayload() instanceof TimingSummaries timings) {
            addPart(batch, StoredTable.TIMING_SUMMARY_VERSIONS, summary, timings.getTimings());
        } else {
            batch.add(
                    StoredTable.RUN_VERSIONS,
                    summary.getTime(),
                    summary,
                    summary.getPayload(),
                    topicId,
                    partition,
                    offset);
        }
    }

    private static void addPart(Batch batch, StoredTable table, Summary summary, List<?> items) throws IOException {
        batch.add(StoredTable.SUMMARY_PARTS, summary.getTime(), summary);
        for (Object item : items) {
            batch.add(table, summary.getTime(), summary, item);
        }
    }
}

package io.clpulse.storage.tables;

import io.clpulse.schemas.Topic;
import io.clpulse.schemas.UndecodableException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns the values of one partition into rows. */
public sealed interface TopicRows permits EventRows, SummaryRows, JudgementRows {
    static TopicRows of(Topic topic, String topicId, int partition) {
        return switch (topic) {
            case EVENTS -> new EventRows();
            case SUMMARIES -> new SummaryRows(topicId, partition);
            case ALERTS -> new JudgementRows();
        };
    }

    /** Adds the value's rows to the batch, unless it is a repeat. A value that is refused gets no row of its kind. */
    void add(Batch batch, long offset, byte @Nullable [] value)
            throws IOException, UndecodableException, ImpossibleRecordException;
}

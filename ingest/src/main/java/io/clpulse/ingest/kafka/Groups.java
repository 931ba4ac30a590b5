package io.clpulse.ingest.kafka;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupAuthorizationException;

/** Looks at consumer groups from outside. */
public final class Groups {
    /** A denial comes at once. Any other answer waits for the brokers' offsets topic, which may have to be made. */
    private static final int LONGEST_DENIAL_MS = 2_000;

    private final Admin admin;
    private final KafkaSettings settings;

    Groups(Admin admin, KafkaSettings settings) {
        this.admin = admin;
        this.settings = settings;
    }

    /** False also for a group that this login may not see. */
    public boolean hasOffsets(String group) {
        try {
            return !Topics.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                    .isEmpty();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof GroupAuthorizationException) {
                return false;
            }
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    /** Those whose group is hidden. Kafka tells more of a login's rights on a group only once that exists. */
    List<KafkaRight> lacking(List<KafkaRight> rights) {
        ListConsumerGroupOffsetsOptions brief = new ListConsumerGroupOffsetsOptions().timeoutMs(LONGEST_DENIAL_MS);
        List<Map.Entry<KafkaRight, KafkaFuture<?>>> asked = rights.stream()
                .map(right -> Map.<KafkaRight, KafkaFuture<?>>entry(
                        right,
                        admin.listConsumerGroupOffsets(right.name(), brief).all()))
                .toList();
        return asked.stream()
                .filter(question -> isDenied(question.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean isDenied(KafkaFuture<?> answer) {
        try {
            Topics.await(answer);
            return false;
        } catch (ExecutionException e) {
            return e.getCause() instanceof GroupAuthorizationException;
        }
    }
}

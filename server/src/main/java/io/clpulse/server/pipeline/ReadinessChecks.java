package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.TopicPartitionInfo;

/** Finds what would stop the next run, also while no run is coming in. */
final class ReadinessChecks {
    private static final long LEAST_FREE_BYTES = 1024 * 1024;

    private ReadinessChecks() {}

    /** Throws the first problem. */
    static void check(KafkaAccess kafka, DataFolder folder) {
        checkRoom(folder.spools());
        checkRoom(folder.archive());
        for (TopicPartitionInfo partition :
                kafka.topics().describe(Topic.EVENTS).partitions()) {
            if (partition.leader() == null || partition.leader().isEmpty()) {
                throw new EnvironmentException("partition %d of %s has no leader. Check the brokers."
                        .formatted(partition.partition(), Topic.EVENTS.topicName()));
            }
        }
    }

    private static void checkRoom(Path folder) {
        try {
            if (folder.toRealPath().toFile().getUsableSpace() < LEAST_FREE_BYTES) {
                throw new IOException("the disk is full");
            }
            if (!Files.isWritable(folder)) {
                throw new IOException("it is read-only");
            }
        } catch (IOException e) {
            throw Problems.cannotWrite(folder, e);
        }
    }
}

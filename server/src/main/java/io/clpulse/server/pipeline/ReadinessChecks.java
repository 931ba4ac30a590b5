package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.ArchivePlace;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.TopicPartitionInfo;

/** Finds what would stop the next run, also while no run is coming in. */
public final class ReadinessChecks {
    /** Room to finish what was accepted. A small disk keeps a twentieth. */
    private static final long LEAST_FREE_BYTES = 64 << 20;

    private ReadinessChecks() {}

    /** Whether the disk of this folder, which need not exist yet, is too full to take runs. */
    public static boolean isFull(Path folder) {
        File place = folder.toAbsolutePath().toFile();
        while (!place.exists() && place.getParentFile() != null) {
            place = place.getParentFile();
        }
        return place.getUsableSpace() < Math.min(LEAST_FREE_BYTES, place.getTotalSpace() / 20);
    }

    /** Throws the first problem. */
    static void checkRoom(DataFolder folder) {
        checkRoom(folder.spools());
        if (folder.archivePlace() instanceof ArchivePlace.InFolder archive) {
            checkRoom(archive.path());
        }
    }

    /** Throws the first problem. It may wait long for a broker that is down. */
    static void checkKafka(KafkaAccess kafka) {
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
            if (isFull(folder.toRealPath())) {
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

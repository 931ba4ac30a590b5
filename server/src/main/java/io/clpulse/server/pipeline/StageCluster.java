package io.clpulse.server.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.Topics;
import io.clpulse.processors.kafka.Cluster;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster, and the consumer groups that this process's stages belong to there. */
record StageCluster(KafkaAccess kafka, String groupPrefix, boolean isShared) implements Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(StageCluster.class);

    static StageCluster embedded(KafkaAccess kafka) {
        return new StageCluster(kafka, "clpulse.embedded.", false);
    }

    /** Shares the partitions with every other server, and marks the cluster and this data folder as theirs. */
    static StageCluster served(KafkaAccess kafka, DataFolder folder) {
        Path mark = mark(kafka, folder);
        try {
            Files.writeString(mark, kafka.settings().bootstrapServers());
        } catch (IOException e) {
            throw Problems.cannotWrite(mark, e);
        }
        try {
            kafka.topics().markServed();
        } catch (EnvironmentException e) {
            LOG.warn(
                    "Create the topic {}, or commands with --kafka will run pipelines of their own: {}",
                    Topics.SERVED_MARK,
                    e.getMessage());
        }
        return new StageCluster(kafka, "clpulse.serve.", true);
    }

    /** Takes all partitions, for a command on a cluster that no server has used. */
    static StageCluster borrowed(KafkaAccess kafka, DataFolder folder) {
        UUID archive = UUID.nameUUIDFromBytes(folder.archive().toString().getBytes(UTF_8));
        return new StageCluster(kafka, "clpulse.command." + archive + ".", false);
    }

    /** Whether a server has served this cluster from this data folder. */
    static boolean wasServedFrom(KafkaAccess kafka, DataFolder folder) {
        return Files.exists(mark(kafka, folder));
    }

    @Override
    public Consumer<byte[], byte[]> newConsumer(String stage) {
        return kafka.newGroupConsumer(groupPrefix + stage);
    }

    @Override
    public Producer<byte[], byte[]> producer() {
        return kafka.producer();
    }

    @Override
    public TopicDescription describe(Topic topic) {
        return kafka.topics().describe(topic);
    }

    private static Path mark(KafkaAccess kafka, DataFolder folder) {
        return folder.root()
                .resolve("served-" + kafka.topics().describe(Topic.EVENTS).topicId());
    }
}

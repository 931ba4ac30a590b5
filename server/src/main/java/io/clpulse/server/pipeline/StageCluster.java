package io.clpulse.server.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.kafka.ClusterAwayException;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.kafka.KafkaRight;
import io.clpulse.ingest.kafka.MissingRightException;
import io.clpulse.ingest.kafka.Topics;
import io.clpulse.processors.kafka.Cluster;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A cluster, and the consumer groups that this process's stages belong to there. */
record StageCluster(KafkaAccess kafka, String groupPrefix, boolean isShared) implements Cluster {
    private static final Logger LOG = LoggerFactory.getLogger(StageCluster.class);
    private static final String SERVER_GROUPS = "clpulse.serve.";

    static StageCluster embedded(KafkaAccess kafka) {
        return new StageCluster(kafka, "clpulse.embedded.", false);
    }

    /** For a server. It refuses a login that lacks a right of the server's roles. */
    static StageCluster forServer(KafkaAccess kafka, PipelineSettings settings) {
        if (settings.kafka().isEmpty()) {
            return embedded(kafka);
        }
        kafka.topics().createAbsent();
        List<KafkaRight> lacking = kafka.lacking(RoleRights.of(settings, SERVER_GROUPS));
        if (!lacking.isEmpty()) {
            throw new MissingRightException(kafka.settings(), lacking);
        }
        return served(kafka, settings.folder());
    }

    /**
     * For a command. Empty where it must only publish: servers work on the cluster from other folders, or might unseen,
     * or the login is not meant to run a pipeline.
     */
    static Optional<StageCluster> forCommand(KafkaAccess kafka, PipelineSettings settings) {
        if (settings.kafka().isEmpty()) {
            return Optional.of(embedded(kafka));
        }
        // This comes first, so that an executor leaves no denials in the brokers' audit log.
        if (!kafka.lacking(List.of(KafkaRight.read(Topic.EVENTS))).isEmpty()) {
            return Optional.empty();
        }
        if (Files.exists(mark(kafka, settings.folder()))) {
            return kafka.lacking(RoleRights.of(settings, SERVER_GROUPS)).isEmpty()
                    ? Optional.of(served(kafka, settings.folder()))
                    : Optional.empty();
        }
        StageCluster own = borrowed(kafka, settings.folder());
        if (kafka.topics().mayBeServed()
                || !kafka.lacking(RoleRights.of(settings, own.groupPrefix())).isEmpty()
                // A server that may not create the mark, or that is too old to, shows by its group.
                || kafka.groups().hasOffsets(SERVER_GROUPS + Stages.RUNS)) {
            return Optional.empty();
        }
        kafka.topics().createAbsent();
        return Optional.of(own);
    }

    /** Shares the partitions with every other server, and marks the cluster and this data folder as theirs. */
    private static StageCluster served(KafkaAccess kafka, DataFolder folder) {
        Path mark = mark(kafka, folder);
        try {
            Files.writeString(mark, kafka.settings().bootstrapServers());
        } catch (IOException e) {
            throw Problems.cannotWrite(mark, e);
        }
        try {
            kafka.topics().markServed();
        } catch (ClusterAwayException e) {
            throw e;
        } catch (EnvironmentException e) {
            LOG.warn(
                    "Create the topic {}, or commands with --kafka may run pipelines of their own: {}",
                    Topics.SERVED_MARK,
                    e.getMessage());
        }
        return new StageCluster(kafka, SERVER_GROUPS, true);
    }

    /** Takes all partitions, for a command on a cluster that no server has used. */
    private static StageCluster borrowed(KafkaAccess kafka, DataFolder folder) {
        UUID archive = UUID.nameUUIDFromBytes(folder.archivePlace().toString().getBytes(UTF_8));
        return new StageCluster(kafka, "clpulse.command." + archive + ".", false);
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

    @Override
    public String explain(RuntimeException failure) {
        return kafka.deniedReading(failure).map(Problems::reason).orElseGet(() -> Problems.reason(failure));
    }

    /** It exists once a server has served this cluster from this data folder. */
    private static Path mark(KafkaAccess kafka, DataFolder folder) {
        return folder.root()
                .resolve("served-" + kafka.topics().describe(Topic.EVENTS).topicId());
    }
}

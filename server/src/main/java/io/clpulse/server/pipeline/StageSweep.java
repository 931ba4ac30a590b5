package io.clpulse.server.pipeline;

import io.clpulse.processors.kafka.Cluster;
import io.clpulse.schemas.Topic;
import io.clpulse.storage.Archive;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a pipeline that has lost a run from one that is slow, wherever its stages run. A sweep notes where the events
 * end, and waits until the run stage and the archive are past that. Then it does the same for the summaries and the
 * history stage, which commits nothing before its judgement is archived. Whatever Kafka had when the sweep began is
 * then in the archive, or will never be. It works only while somebody asks.
 */
final class StageSweep {
    private static final Logger LOG = LoggerFactory.getLogger(StageSweep.class);
    private static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final Archive archive;
    private final Lock stepping = new ReentrantLock();
    /** By partition of the topic under watch. Empty before its first look. */
    private final Map<TopicPartition, Long> targets = new HashMap<>();

    private Topic watched = Topic.EVENTS;
    private String summariesId;
    private boolean denialReported;
    private long beganNs;
    private long dueNs = System.nanoTime();
    private volatile @Nullable Long passedNs;

    StageSweep(Cluster cluster, Archive archive) {
        this.cluster = cluster;
        this.archive = archive;
        this.summariesId = idOf(cluster.describe(Topic.SUMMARIES));
    }

    /** Whether the pipeline is done with every event that Kafka had acknowledged so long ago. */
    boolean hasPassed(Duration ago) {
        long askedNs = System.nanoTime();
        if (!isPast(askedNs, ago) && stepping.tryLock()) {
            try {
                if (askedNs - dueNs >= 0) {
                    dueNs = askedNs + SHORTEST_INTERVAL.toNanos();
                    step();
                }
            } catch (GroupAuthorizationException e) {
                if (!denialReported) {
                    LOG.warn("Without Describe on group {}, a run that Kafka loses is not sent again", e.groupId());
                }
                denialReported = true;
            } catch (KafkaException e) {
                LOG.debug("Cannot tell how far the stages are", e);
            } finally {
                stepping.unlock();
            }
        }
        return isPast(askedNs, ago);
    }

    private boolean isPast(long nowNs, Duration ago) {
        Long passed = passedNs;
        return passed != null && Duration.ofNanos(nowNs - passed).compareTo(ago) < 0;
    }

    private void step() {
        String currentId = idOf(cluster.describe(Topic.SUMMARIES));
        if (!currentId.equals(summariesId)) {
            // That is proof enough, and a run that stays open for hours would hold the sweep back.
            summariesId = currentId;
            finish(System.nanoTime());
            return;
        }
        if (watched == Topic.EVENTS && targets.isEmpty()) {
            beganNs = System.nanoTime();
        }
        if (watched == Topic.EVENTS && hasReachedTargets(Stages.RUNS)) {
            watched = Topic.SUMMARIES;
            targets.clear();
        }
        if (watched == Topic.SUMMARIES && hasReachedTargets(Stages.HISTORY)) {
            finish(beganNs);
        }
    }

    private void finish(long passed) {
        passedNs = passed;
        watched = Topic.EVENTS;
        targets.clear();
    }

    private boolean hasReachedTargets(String stage) {
        TopicDescription topic = cluster.describe(watched);
        Set<TopicPartition> partitions = topic.partitions().stream()
                .map(partition -> new TopicPartition(topic.name(), partition.partition()))
                .collect(Collectors.toSet());
        try (Consumer<byte[], byte[]> offsets = cluster.newConsumer(stage)) {
            // An end moves back when a broker loses its tail, or the topic is recreated.
            offsets.endOffsets(partitions).forEach((partition, end) -> targets.merge(partition, end, Math::min));
            Map<TopicPartition, OffsetAndMetadata> commits = offsets.committed(partitions);
            return offsets.beginningOffsets(partitions).entrySet().stream().allMatch(first -> {
                TopicPartition partition = first.getKey();
                OffsetAndMetadata commit = commits.get(partition);
                long handled = commit != null && idOf(topic).equals(commit.metadata()) ? commit.offset() : 0;
                long archived = archive.archivedOffset(watched, idOf(topic), partition.partition());
                return Math.max(first.getValue(), Math.min(handled, archived))
                        >= targets.getOrDefault(partition, Long.MAX_VALUE);
            });
        }
    }

    private static String idOf(TopicDescription topic) {
        return topic.topicId().toString();
    }
}

package io.clpulse.processors.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts the records that a stage has yet to deal with: in the topic, fetched, or held by a handler. A consumer learns
 * where its partitions end only by fetching, so while the stage is slow, full or failing, a thread here asks instead.
 */
final class StageLag implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StageLag.class);
    private static final Duration STALE_AFTER = Duration.ofSeconds(2);

    private final Supplier<Consumer<byte[], byte[]>> consumers;
    private final Map<TopicPartition, Progress> partitions = new ConcurrentHashMap<>();
    private final Thread watcher;

    /** How far one partition has got. */
    static final class Progress {
        // These two change with every record, which is too often for a volatile write.
        private final AtomicLong nextOffset = new AtomicLong();
        private final AtomicLong held = new AtomicLong();
        private volatile long endOffset;
        private volatile long endSeenAtNs;

        long nextOffset() {
            return nextOffset.get();
        }

        void movedTo(long offset) {
            nextOffset.setRelease(offset);
        }

        void holds(long records) {
            held.setRelease(records);
        }

        synchronized void sawEnd(long offset) {
            endOffset = Math.max(endOffset, offset);
            endSeenAtNs = System.nanoTime();
        }
    }

    StageLag(String stage, Supplier<Consumer<byte[], byte[]>> consumers) {
        this.consumers = consumers;
        watcher = new Thread(this::watch, "clpulse-lag-" + stage);
        watcher.setDaemon(true);
    }

    void start() {
        watcher.start();
    }

    long records() {
        return partitions.values().stream()
                .mapToLong(progress -> Math.max(0, progress.endOffset - progress.nextOffset()) + progress.held.get())
                .sum();
    }

    void add(TopicPartition partition, Progress progress) {
        partitions.put(partition, progress);
    }

    void remove(TopicPartition partition) {
        partitions.remove(partition);
    }

    void clear() {
        partitions.clear();
    }

    @Override
    public void close() {
        watcher.interrupt();
    }

    private void watch() {
        try {
            while (true) {
                Thread.sleep(STALE_AFTER.toMillis());
                List<TopicPartition> stale = partitions.entrySet().stream()
                        .filter(entry -> System.nanoTime() - entry.getValue().endSeenAtNs > STALE_AFTER.toNanos())
                        .map(Map.Entry::getKey)
                        .toList();
                if (!stale.isEmpty()) {
                    askForEnds(stale);
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("Stopped watching a stage's lag");
        }
    }

    private void askForEnds(List<TopicPartition> stale) {
        try {
            Consumer<byte[], byte[]> consumer = consumers.get();
            try {
                consumer.endOffsets(stale)
                        .forEach((partition, end) -> partitions
                                .getOrDefault(partition, new Progress())
                                .sawEnd(end));
            } finally {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        } catch (RuntimeException e) {
            LOG.debug("Cannot tell where {} end", stale, e);
        }
    }
}

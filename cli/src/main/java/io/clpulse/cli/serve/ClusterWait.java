package io.clpulse.cli.serve;

import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.kafka.ClusterAwayException;
import io.clpulse.ingest.kafka.ClusterSurvey;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.server.pipeline.Pipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.server.web.WaitingNotice;
import io.clpulse.server.web.WebSettings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts a server's pipeline once its cluster answers, however long that takes, and says meanwhile what it waits for. */
final class ClusterWait implements AutoCloseable {
    private static final Duration QUIET_WAIT = Duration.ofSeconds(3);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(20);

    /** A topic keeps the copies that it was made with, so a cluster that is starting gets this long for each broker. */
    private static final Duration NEXT_BROKER = Duration.ofSeconds(10);

    private final CountDownLatch stop;
    private final @Nullable WebSettings port;
    private @Nullable WaitingNotice notice;
    private volatile String reason = "";
    private int mostBrokers = -1;
    private long lastBrokerAtNs;

    private record Found(int brokers, boolean wantsMore) {}

    /** The port, if the server is to have one, answers 503 during the wait. */
    ClusterWait(CountDownLatch stop, @Nullable WebSettings port) {
        this.stop = stop;
        this.port = port;
    }

    /** Empty if the server was stopped first. It throws what waiting would not mend, such as a wrong password. */
    Optional<Pipeline> start(PipelineSettings settings) throws InterruptedException {
        KafkaSettings cluster = settings.kafka().orElse(null);
        if (cluster == null) {
            return Optional.of(Pipeline.start(settings));
        }
        do {
            try {
                if (survey(cluster).filter(found -> isWhole(found, cluster)).isPresent()) {
                    return Optional.of(Pipeline.start(settings));
                }
            } catch (ClusterAwayException e) {
                waitBecause(Problems.reason(e));
            }
        } while (!stop.await(RETRY_PAUSE.toMillis(), TimeUnit.MILLISECONDS));
        return Optional.empty();
    }

    @Override
    public void close() {
        if (notice != null) {
            notice.close();
        }
    }

    /** On another thread, since neither a request to stop nor the notice should wait for Kafka's time-out. */
    private Optional<Found> survey(KafkaSettings cluster) throws InterruptedException {
        FutureTask<Found> answer = new FutureTask<>(() -> {
            try (ClusterSurvey survey = new ClusterSurvey(cluster)) {
                int brokers = survey.countBrokers();
                return new Found(brokers, survey.wantsMoreBrokersThan(brokers));
            }
        });
        Thread asker = new Thread(answer, "clpulse-cluster-wait");
        asker.setDaemon(true);
        asker.start();
        long beganNs = System.nanoTime();
        while (!answer.isDone()) {
            if (stop.await(POLL.toMillis(), TimeUnit.MILLISECONDS)) {
                answer.cancel(true);
                return Optional.empty();
            }
            if (reason.isEmpty() && System.nanoTime() - beganNs > QUIET_WAIT.toNanos()) {
                waitBecause("%s has not answered yet.".formatted(cluster.bootstrapServers()));
            }
        }
        try {
            return Optional.of(answer.get());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        }
    }

    /** A cluster that answers at the first try is taken as it is, unless it is too small for {@code --replication}. */
    private boolean isWhole(Found found, KafkaSettings cluster) {
        if (!found.wantsMore() || (reason.isEmpty() && cluster.replication().isEmpty())) {
            return true;
        }
        if (found.brokers() > mostBrokers) {
            mostBrokers = found.brokers();
            lastBrokerAtNs = System.nanoTime();
            waitBecause("brokers so far: %d. The topics are created once no other has joined for %d s."
                    .formatted(mostBrokers, NEXT_BROKER.toSeconds()));
        }
        return System.nanoTime() - lastBrokerAtNs > NEXT_BROKER.toNanos();
    }

    private void waitBecause(String cause) {
        String earlier = reason;
        reason = "waiting for Kafka: " + cause;
        if (!reason.equals(earlier)) {
            Terminal.note("Not ready: " + reason);
        }
        if (notice == null && port != null) {
            notice = new WaitingNotice(port, () -> reason);
        }
    }
}

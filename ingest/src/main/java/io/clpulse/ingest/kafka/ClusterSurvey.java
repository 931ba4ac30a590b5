package io.clpulse.ingest.kafka;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;

/** Questions to a cluster that create nothing in it. */
public final class ClusterSurvey implements AutoCloseable {
    private final KafkaSettings settings;
    private final Admin admin;
    private final Topics topics;

    public ClusterSurvey(KafkaSettings settings) {
        this.settings = settings;
        this.admin = KafkaAccess.newAdmin(settings);
        this.topics = new Topics(admin, settings);
    }

    public int countBrokers() {
        try {
            return topics.countBrokers();
        } catch (ExecutionException e) {
            throw KafkaAccess.unreachable(settings, e);
        }
    }

    /** Whether topics are yet to be made, and would get more copies if there were more brokers than these. */
    public boolean wantsMoreBrokersThan(int brokers) {
        return brokers < topics.wantedCopies() && !topics.absent().isEmpty();
    }

    /** What keeps this login from using a topic so: that right, or the one to create the topic. */
    public Optional<KafkaRight> obstacleTo(KafkaRight right) {
        return topics.has(right) ? topics.lackedToCreate(right.name()) : Optional.of(right);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}

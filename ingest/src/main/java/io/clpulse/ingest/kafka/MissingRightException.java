package io.clpulse.ingest.kafka;

import static java.util.stream.Collectors.joining;

import io.clpulse.schemas.problem.EnvironmentException;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;

/** The cluster knows who we are, and its ACLs do not allow what we need. Waiting does not mend that. */
public final class MissingRightException extends EnvironmentException {
    private static final long serialVersionUID = 1L;

    public MissingRightException(KafkaSettings settings, List<KafkaRight> rights) {
        super("Kafka at %s denies this login %s. %s, or give another login with --kafka-config."
                .formatted(
                        settings.bootstrapServers(),
                        rights.stream().map(KafkaRight::toString).collect(joining(", ")),
                        rights.stream().anyMatch(right -> right.operation() == AclOperation.CREATE)
                                ? "Have an admin create what is absent"
                                : "Have an admin allow that"));
    }
}

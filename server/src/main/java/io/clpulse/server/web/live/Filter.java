package io.clpulse.server.web.live;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one client listens to.
 *
 * @param runId null for every run
 */
record Filter(Set<MessageType> types, @Nullable String runId) {
    boolean wantsEventsTopic() {
        return runId != null || types.stream().anyMatch(MessageType::isFromEventsTopic);
    }

    boolean wantsRun(@Nullable String id) {
        return runId == null || runId.equals(id);
    }

    boolean wants(Message message) {
        return message.type() == MessageType.GAP || (types.contains(message.type()) && wantsRun(message.runId()));
    }
}

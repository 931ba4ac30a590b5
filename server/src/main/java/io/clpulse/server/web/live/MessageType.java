package io.clpulse.server.web.live;

/** The names of server-sent events. */
enum MessageType {
    STARTED(true),
    PROGRESS(true),
    VERDICT(true),
    NOTICE(true),
    FINISHED(true),
    RUN(false),
    ALERT(false),
    JUDGED(false),
    /** Events were missed for good. Every client gets it. */
    GAP(false);

    private final boolean fromEventsTopic;

    MessageType(boolean fromEventsTopic) {
        this.fromEventsTopic = fromEventsTopic;
    }

    boolean isFromEventsTopic() {
        return fromEventsTopic;
    }
}

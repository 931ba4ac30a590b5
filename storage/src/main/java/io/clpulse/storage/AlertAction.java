package io.clpulse.storage;

/** What a person does about an alert. The latest action stands. */
public enum AlertAction {
    /** Seen: the alert is acknowledged until it resolves. */
    ACK,
    /** The alert is muted until a given time, or for good. */
    MUTE,
    /** Takes back an acknowledgement or a mute. */
    CLEAR
}

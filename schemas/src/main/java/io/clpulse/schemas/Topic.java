package io.clpulse.schemas;

/** The Kafka topics of the pipeline. */
public enum Topic {
    EVENTS("clpulse.events"),
    SUMMARIES("clpulse.summaries"),
    ALERTS("clpulse.alerts");

    private final String topicName;

    Topic(String topicName) {
        this.topicName = topicName;
    }

    public String topicName() {
        return topicName;
    }
}

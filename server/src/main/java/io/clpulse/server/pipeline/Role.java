package io.clpulse.server.pipeline;

/** A part of the pipeline that can run in a process of its own, any number of times. */
public enum Role {
    WEB,
    PROCESSOR,
    ARCHIVER,
    NOTIFIER
}

package io.clpulse.processors.kafka;

import io.clpulse.processors.stream.PartitionHandler;
import io.clpulse.schemas.Topic;

/** One step of the pipeline: what it reads, and what it does with each partition. */
public record Stage(String name, Topic topic, PartitionHandler.Factory handlers) {}

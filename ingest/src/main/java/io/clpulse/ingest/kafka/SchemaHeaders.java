package io.clpulse.ingest.kafka;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.schemas.problem.InputException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes values through unchanged, with their schemas in a header for readers of an earlier release. */
final class SchemaHeaders {
    /** A run's first event has its schema, and every so many after it. Every summary and judgement has. */
    static final int EVENTS_PER_ANNOUNCEMENT = 4096;

    private static final Logger LOG = LoggerFactory.getLogger(SchemaHeaders.class);

    private SchemaHeaders() {}

    static final class Announcing implements Serializer<byte[]> {
        @Override
        public byte @Nullable [] serialize(String topic, byte @Nullable [] value) {
            return value;
        }

        @Override
        public byte @Nullable [] serialize(String topic, Headers headers, byte @Nullable [] value) {
            if (value != null
                    && (!topic.equals(Topic.EVENTS.topicName()) || Codec.seqOf(value) % EVENTS_PER_ANNOUNCEMENT == 0)) {
                WriterSchemas.announcement(Codec.fingerprintOf(value))
                        .ifPresent(schema -> headers.add(WriterSchemas.HEADER, schema));
            }
            return value;
        }
    }

    static final class Learning implements Deserializer<byte[]> {
        private long lastRefused;

        @Override
        public byte @Nullable [] deserialize(String topic, byte @Nullable [] value) {
            return value;
        }

        @Override
        public byte @Nullable [] deserialize(String topic, Headers headers, byte @Nullable [] value) {
            Header schema = headers.lastHeader(WriterSchemas.HEADER);
            if (schema != null && schema.value() != null && !WriterSchemas.isKnown(Codec.fingerprintOf(value))) {
                learn(topic, schema.value(), Codec.fingerprintOf(value));
            }
            return value;
        }

        private void learn(String topic, byte[] announcement, long fingerprint) {
            try {
                WriterSchemas.learn(announcement);
            } catch (InputException e) {
                if (fingerprint != lastRefused) {
                    LOG.warn("Records on {} stay unknown: {}", topic, e.getMessage());
                }
                lastRefused = fingerprint;
            }
        }
    }
}

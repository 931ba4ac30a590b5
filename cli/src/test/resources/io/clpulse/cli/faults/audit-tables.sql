SET threads = 1;
CREATE SCHEMA held;
CREATE TABLE held.accepted (run_id VARCHAR, accepted_seq BIGINT, finished BOOLEAN);
CREATE TABLE held.junk (topic VARCHAR, kafka_partition INTEGER, kafka_offset BIGINT);
CREATE TABLE held.notified (id VARCHAR, alert_id VARCHAR, type VARCHAR, version INTEGER);

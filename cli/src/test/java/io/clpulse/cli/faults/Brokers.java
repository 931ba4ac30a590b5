package io.clpulse.cli.faults;

import io.clpulse.schemas.Topic;
import io.clpulse.server.broker.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Three broker processes that are also the controller quorum. */
final class Brokers implements AutoCloseable {
    private static final int COUNT = 3;
    /** What Kafka logs when two quick elections have left its group coordinator unable to form any group. */
    private static final String STUCK_COORDINATOR = "Ignored load completion";

    private final List<Node> nodes = new ArrayList<>();
    private final List<String> addresses = freeAddresses();
    private final Admin admin;

    Brokers(Path folder) {
        List<String> controllers = freeAddresses();
        String voters = IntStream.range(0, COUNT)
                .mapToObj(id -> id + "@" + controllers.get(id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < COUNT; id++) {
            nodes.add(new Node(
                    folder,
                    "broker-" + id,
                    TestBroker.class,
                    line -> {},
                    List.of(
                            folder.resolve("broker-" + id),
                            "node.id=" + id,
                            "listeners=PLAINTEXT://%s,CONTROLLER://%s"
                                    .formatted(addresses.get(id), controllers.get(id)),
                            "advertised.listeners=PLAINTEXT://" + addresses.get(id),
                            "controller.quorum.voters=" + voters,
                            "controller.quorum.fetch.timeout.ms=" + Waits.SESSION.toMillis() / 2,
                            "broker.session.timeout.ms=" + Waits.SESSION.toMillis(),
                            "broker.heartbeat.interval.ms=" + Waits.SESSION.toMillis() / 4,
                            "offsets.topic.replication.factor=3")));
        }
        admin = Admin.create(Map.of("bootstrap.servers", address(), "request.timeout.ms", 5_000));
    }

    String address() {
        return String.join(",", addresses);
    }

    List<Node> nodes() {
        return nodes;
    }

    /** Waits until every broker is up and holds every partition. */
    void awaitWhole() {
        Waits.patiently("the brokers are in sync")
                .failFast(() -> nodes.forEach(Node::checkAlive))
                .ignoreExceptions()
                .until(() -> {
                    return admin.describeCluster().nodes().get().size() == COUNT
                            && admin
                                    .describeTopics(admin.listTopics().names().get())
                                    .allTopicNames()
                                    .get()
                                    .values()
                                    .stream()
                                    .flatMap(topic -> topic.partitions().stream())
                                    .allMatch(partition -> partition.isr().size() == COUNT);
                });
    }

    /** Starts them all again. One whose coordinator is stuck needs a second start, whoever its clients are. */
    void restartAll() throws IOException {
        nodes.forEach(Node::restart);
        awaitWhole();
        for (Node node : nodes) {
            if (node.loggedSinceStart().contains(STUCK_COORDINATOR)) {
                node.kill();
                node.restart();
                awaitWhole();
            }
        }
    }

    /** The id of the broker that leads this partition of the events. */
    int leader(int partition) throws Exception {
        return describe(Topic.EVENTS).partitions().get(partition).leader().id();
    }

    /** Deletes the topic, and waits until clpulse has made it again. */
    void recreate(Topic topic) throws Exception {
        Uuid old = describe(topic).topicId();
        admin.deleteTopics(TopicCollection.ofTopicIds(List.of(old))).all().get();
        Waits.patiently(topic + " is back")
                .ignoreExceptions()
                .until(() -> !describe(topic).topicId().equals(old));
    }

    /** Adds a record as a stranger would, and returns where it lies. */
    RecordMetadata produce(Topic topic, int partition, byte[] value) throws Exception {
        try (Producer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address()), new ByteArraySerializer(), new ByteArraySerializer())) {
            return producer.send(new ProducerRecord<>(topic.topicName(), partition, null, value))
                    .get();
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        nodes.forEach(Node::close);
    }

    private TopicDescription describe(Topic topic) throws Exception {
        return admin.describeTopics(List.of(topic.topicName()))
                .allTopicNames()
                .get()
                .get(topic.topicName());
    }

    private static List<String> freeAddresses() {
        return IntStream.range(0, COUNT)
                .mapToObj(id -> Ports.HOST + ":" + Ports.free())
                .toList();
    }
}

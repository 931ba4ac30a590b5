package io.clpulse.server.upgrade;

import static io.clpulse.schemas.UndecodableException.LATER_RELEASE;

import io.clpulse.schemas.Codec;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.WriterSchemas;
import io.clpulse.storage.Database;
import io.clpulse.storage.Row;
import io.clpulse.storage.Sql;
import io.clpulse.storage.tables.RejectLog;
import io.clpulse.storage.tables.TakeUp;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the rejects that this process can read, though the one that archived them could not, and takes them up. */
final class ReadableRejects {
    private static final Logger LOG = LoggerFactory.getLogger(ReadableRejects.class);
    private static final Sql GROUPS = Sql.load(ReadableRejects.class, "reject-groups.sql");
    private static final Sql REJECTS = Sql.load(ReadableRejects.class, "rejects.sql");

    private final RejectLog log;
    private final Database database;
    private final BooleanSupplier stopping;
    /** A damaged record is not read again until its group changes. */
    private final Set<Group> refused = new HashSet<>();

    /** @param deferred their schema was known, and they hold something that only its own release can store */
    private record Group(String header, boolean deferred, long records) {
        boolean isReadable() {
            long fingerprint = Codec.fingerprintOf(Base64.getDecoder().decode(header));
            return deferred ? WriterSchemas.isReleased(fingerprint) : WriterSchemas.isKnown(fingerprint);
        }
    }

    ReadableRejects(RejectLog log, Database database, BooleanSupplier stopping) {
        this.log = log;
        this.database = database;
        this.stopping = stopping;
    }

    /** False if some were left because another writer was first. */
    boolean takeUp() {
        List<Group> groups = database.list(
                GROUPS,
                row -> new Group(row.text("header"), row.flag("deferred"), row.number("records")),
                LATER_RELEASE);
        refused.retainAll(Set.copyOf(groups));
        boolean all = true;
        for (Group group : groups) {
            if (!refused.contains(group) && group.isReadable()) {
                all &= takeUp(group);
            }
        }
        return all;
    }

    private boolean takeUp(Group group) {
        AtomicLong taken = new AtomicLong();
        try (TakeUp takeUp = log.startTakeUp()) {
            database.forEach(
                    REJECTS,
                    row -> {
                        if (stopping.getAsBoolean()) {
                            throw new CancellationException();
                        }
                        taken.addAndGet(takeUp.add(rejectOf(row), row.bytes("value")) ? 1 : 0);
                    },
                    LATER_RELEASE,
                    group.header(),
                    group.deferred());
            if (!takeUp.commit()) {
                return false;
            }
        }
        if (taken.get() > 0) {
            LOG.info("Took up {} rejected records", taken);
        }
        refused.add(new Group(group.header(), group.deferred(), group.records() - taken.get()));
        return true;
    }

    private static TakeUp.Reject rejectOf(Row row) {
        Topic topic = Stream.of(Topic.values())
                .filter(known -> known.topicName().equals(row.text("topic")))
                .findFirst()
                .orElseThrow();
        return new TakeUp.Reject(
                row.instant("time"),
                topic,
                row.text("topic_id"),
                (int) row.number("kafka_partition"),
                row.number("kafka_offset"));
    }
}

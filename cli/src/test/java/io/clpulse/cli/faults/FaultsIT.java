package io.clpulse.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * Injects faults into real processes while runs flow, then audits the archives. By default each fault comes once.
 * scripts/faults asks for further rounds, in an order drawn from the seed.
 */
@Isolated("Its processes keep every core busy")
@Tag("long")
class FaultsIT {
    private static final int COUNT = Integer.getInteger("faults.count", 0);
    private static final long SEED = Long.getLong("faults.seed", 1);
    private static final String STORE = System.getProperty("faults.store", "folder");

    /** For each rule of the audit, a change to a sound archive that breaks it. */
    private static final List<Damage> DAMAGE = List.of(
            new Damage("lost events", "DELETE FROM events WHERE seq = 1"),
            new Damage("lost events", "DELETE FROM events WHERE kind = 'run_finished'"),
            new Damage("doubled events", "INSERT INTO events FROM events LIMIT 1"),
            new Damage("altered events", "UPDATE launches SET start_ns = 0 WHERE seq = 2"),
            new Damage("wrong ending", "UPDATE runs SET ending = 'lost'"),
            new Damage("wrong outcome", "UPDATE runs SET outcome = 'passed'"),
            new Damage("run summary differs", "UPDATE runs SET launches = launches + 1"),
            new Damage("test summaries differ", "INSERT INTO test_summaries FROM test_summaries LIMIT 1"),
            new Damage("timing summaries differ", "UPDATE timing_summaries SET count = count - 1"),
            new Damage("not judged", "DELETE FROM judgements"),
            new Damage(
                    "two alerts",
                    "INSERT INTO alerts SELECT * REPLACE ('x' AS alert_id) FROM alerts WHERE kind = 'new_failure' LIMIT 1"),
            new Damage(
                    "two alerts",
                    "INSERT INTO alerts SELECT * REPLACE ('x' AS alert_id) FROM alerts WHERE kind = 'run_lost' LIMIT 1"),
            new Damage("no alert", "DELETE FROM alerts"),
            new Damage("false alert", "UPDATE alerts SET kind = 'missing_tests'"),
            new Damage("not notified", "DELETE FROM notified"),
            new Damage("notified under two ids", "INSERT INTO notified SELECT * REPLACE ('x' AS id) FROM notified"),
            new Damage("junk not kept", "DELETE FROM rejects"),
            new Damage("wrongly rejected", "DELETE FROM junk"),
            new Damage("gap in offsets", "INSERT INTO gaps (topic) VALUES ('clpulse.events')"));

    private final Instant began = Instant.now();
    private final AtomicInteger injected = new AtomicInteger();
    private volatile boolean failed;

    private record Damage(String rule, String change) {}

    @Test
    void nothingIsLostOrDoubled(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path temporary) throws Exception {
        Path folder = temporary.toRealPath();
        say("Seed %d; the processes' logs are in %s".formatted(SEED, folder));
        try (Disks disks = new Disks(Boolean.getBoolean("faults.mount"));
                Lab lab = new Lab(folder, disks, LabBucket.on(STORE))) {
            Laptop laptop = new Laptop(folder, disks);
            List<Fault> labFaults = new LabFaults(lab, disks).all();
            // The laptop has a folder, so its faults would say nothing of a bucket.
            List<Fault> laptopFaults = lab.bucket.isPresent() ? List.of() : laptop.faults();
            int kinds = labFaults.size() + laptopFaults.size();
            int onLaptop = Math.max(COUNT, kinds) * laptopFaults.size() / kinds;
            lab.start();
            Random random = new Random(SEED);
            Random laptopRandom = new Random(random.nextLong());
            FutureTask<Void> laptopSide = new FutureTask<>(() -> inject(laptopFaults, onLaptop, laptopRandom), null);
            new Thread(laptopSide, "laptop").start();
            try {
                inject(labFaults, Math.max(COUNT, kinds) - onLaptop, random);
            } finally {
                laptopSide.get();
            }
            try (Audit cluster = lab.finish();
                    Audit embedded = laptop.finish()) {
                assertThat(cluster.violations()).isEmpty();
                assertThat(embedded.violations()).isEmpty();
                for (Damage damage : DAMAGE) {
                    assertThat(cluster.violationsAfter(damage.change()))
                            .as(damage.change())
                            .anyMatch(violation -> violation.startsWith(damage.rule()));
                }
                say("The cluster holds " + cluster.totals());
                if (onLaptop > 0) {
                    say("The laptop holds " + embedded.totals());
                }
                say("%d faults, nothing lost or doubled".formatted(injected.get()));
            }
        }
    }

    private void inject(List<Fault> kinds, int count, Random random) {
        List<Fault> round = new ArrayList<>(kinds);
        for (int index = 0; index < count && !failed; index++) {
            if (index > 0 && index % round.size() == 0) {
                Collections.shuffle(round, random);
            }
            Fault fault = round.get(index % round.size());
            try {
                String how = fault.injection().inject(new Random(random.nextLong()));
                say("Fault %d: %s (%s)".formatted(injected.incrementAndGet(), fault.name(), how));
            } catch (Exception | AssertionError e) {
                failed = true;
                throw new AssertionError("No recovery from " + fault.name() + ": " + e.getMessage(), e);
            }
        }
    }

    private void say(String news) {
        System.out.printf("%5d s  %s%n", Duration.between(began, Instant.now()).toSeconds(), news);
    }
}

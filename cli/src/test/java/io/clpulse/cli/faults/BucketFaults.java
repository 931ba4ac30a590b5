package io.clpulse.cli.faults;

import io.clpulse.schemas.Names;
import io.clpulse.storage.store.StoreProxy.Mishap;
import io.clpulse.storage.store.StoreProxy.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What goes wrong between a cluster and the bucket that holds its archive. */
final class BucketFaults {
    private static final double SHARE_STRUCK = 0.3;
    private static final int LEAST_STRUCK = 10;

    private final Lab lab;
    private final LabBucket bucket;

    /** The steps of a commit, as the store sees them. */
    private enum Step {
        STAGING("PUT", ".*/_staging/.*\\.\\d{4}-\\d\\d-\\d\\d"),
        COMMITTING("PUT", ".*/_manifests/.*"),
        PUBLISHING("PUT", ".*/date=.*\\.parquet"),
        DROPPING_MERGED_FILES("DELETE", ".*/date=.*\\.parquet");

        private final String method;
        private final Pattern target;

        Step(String method, String target) {
            this.method = method;
            this.target = Pattern.compile(target);
        }

        boolean includes(Request request) {
            return request.method().equals(method)
                    && target.matcher(request.target()).matches();
        }
    }

    /** A request that has left an archiver, and reaches the store only once this is closed. */
    private record Held(Server archiver, CompletableFuture<Void> passage) implements AutoCloseable {
        @Override
        public void close() {
            passage.complete(null);
        }
    }

    BucketFaults(Lab lab, LabBucket bucket) {
        this.lab = lab;
        this.bucket = bucket;
    }

    List<Fault> all() {
        return List.of(
                new Fault("kill -9 of an archiver in mid-commit", random -> killArchiver(stepOfACommit(random))),
                new Fault("an outage of the store", random -> cutOff(Mishap.OUTAGE)),
                new Fault("lost replies", random -> strikeSome(Request::writes, Mishap.LOST_REPLY, random)),
                new Fault("every reply to a commit lost", random -> loseRepliesToCommits()),
                new Fault("throttling", random -> strikeSome(request -> true, Mishap.THROTTLED, random)),
                new Fault("conflicts", random -> strikeSome(Request::conditional, Mishap.CONFLICT, random)),
                new Fault(
                        "replies cut short",
                        random -> strikeSome(request -> !request.writes(), Mishap.CUT_BODY, random)),
                new Fault(
                        "a frozen archiver whose write arrives late", random -> freezeArchiver(stepOfACommit(random))),
                new Fault(
                        "kill -9 of an archiver in mid-compaction", random -> killArchiver(Step.DROPPING_MERGED_FILES)),
                new Fault(
                        "a store that is silent or denies access",
                        random -> cutOff(random.nextBoolean() ? Mishap.SILENCE : Mishap.DENIED)),
                new Fault("a full disk under the archivers' caches", random -> fillCaches()));
    }

    private static Step stepOfACommit(Random random) {
        return LabFaults.pick(List.of(Step.STAGING, Step.COMMITTING, Step.PUBLISHING), random);
    }

    private String killArchiver(Step step) {
        try (Held request = hold(step)) {
            LabFaults.kill(request.archiver());
        }
        return "while " + describe(step) + ", which reaches the store after the restart";
    }

    private String freezeArchiver(Step step) {
        Node archiver;
        try (Held request = hold(step)) {
            archiver = request.archiver().node();
            LabFaults.freezePastRebalance(lab, archiver);
        }
        archiver.signal("CONT");
        return "while " + describe(step);
    }

    private Held hold(Step step) {
        CompletableFuture<Server> caught = new CompletableFuture<>();
        CompletableFuture<Void> passage = new CompletableFuture<>();
        for (Server archiver : lab.archivers) {
            bucket.proxyOf(archiver).inject(request -> {
                if (step.includes(request) && caught.complete(archiver)) {
                    passage.join();
                }
                return Mishap.NONE;
            });
        }
        Waits.until("an archiver is " + describe(step), caught::isDone);
        heal();
        return new Held(caught.join(), passage);
    }

    private String cutOff(Mishap mishap) {
        Instant began = Instant.now();
        lab.servers().forEach(server -> bucket.proxyOf(server).always(mishap));
        lab.servers()
                .forEach(server -> Waits.until(server.url() + " is not ready", () -> server.answersReadiness(503)));
        lab.executors.forEach(Executor::awaitFinishedRun);
        heal();
        long seconds = Duration.between(began, Instant.now()).toSeconds();
        lab.servers().forEach(Server::awaitReady);
        return "%s for %d s".formatted(describe(mishap), seconds);
    }

    /** Runs must get through meanwhile. */
    private String strikeSome(Predicate<Request> kind, Mishap mishap, Random random) {
        AtomicInteger struck = new AtomicInteger();
        lab.servers()
                .forEach(server -> bucket.proxyOf(server).inject(request -> {
                    if (!kind.test(request) || random.nextDouble() >= SHARE_STRUCK) {
                        return Mishap.NONE;
                    }
                    struck.incrementAndGet();
                    return mishap;
                }));
        Waits.until("enough requests are struck", () -> struck.get() >= LEAST_STRUCK);
        lab.awaitProgress(lab.executors.get(0));
        heal();
        return struck + " requests";
    }

    /** The commits happen, and their writers give up without knowing. */
    private String loseRepliesToCommits() {
        lab.archivers.forEach(Server::awaitReady);
        double restarts = archiverRestarts();
        AtomicInteger lost = new AtomicInteger();
        lab.archivers.forEach(archiver -> bucket.proxyOf(archiver).inject(request -> {
            if (!request.conditional()) {
                return Mishap.NONE;
            }
            lost.incrementAndGet();
            return Mishap.LOST_REPLY;
        }));
        Waits.until("stages have given up", () -> lost.get() >= LEAST_STRUCK && archiverRestarts() > restarts + 1);
        heal();
        return lost + " requests";
    }

    private String fillCaches() {
        LabFaults.awaitWritten(lab.archivers);
        double restarts = archiverRestarts();
        lab.archivers.forEach(archiver -> archiver.node().forbidWrites(true));
        Waits.until("the failing writes show", () -> archiverRestarts() > restarts + 2);
        lab.archivers.forEach(archiver -> archiver.node().forbidWrites(false));
        return "file size limit";
    }

    private double archiverRestarts() {
        return lab.archivers.stream()
                .mapToDouble(archiver -> archiver.metric("clpulse_stage_restarts_total"))
                .sum();
    }

    private void heal() {
        for (Server server : lab.servers()) {
            bucket.proxyOf(server).heal();
            // Nothing else would ever empty its list.
            bucket.proxyOf(server).takeRequests();
        }
    }

    private static String describe(Enum<?> constant) {
        return Names.of(constant).replace('_', ' ');
    }
}

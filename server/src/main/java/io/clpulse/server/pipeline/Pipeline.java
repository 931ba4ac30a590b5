package io.clpulse.server.pipeline;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.WaitingSpools;
import io.clpulse.ingest.kafka.KafkaAccess;
import io.clpulse.ingest.publish.Publisher;
import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.query.amend.Amender;
import io.clpulse.query.archive.DigestUpkeep;
import io.clpulse.query.gate.RerunAdvice;
import io.clpulse.server.broker.EmbeddedBroker;
import io.clpulse.server.upgrade.Recovery;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's pipeline. It runs until it is closed, which drains what it has accepted into the archive. */
public final class Pipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(60);

    private final ShutdownStack started;
    private final DataFolder folder;
    private final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final FolderLock lock;
    private final PipelineCore core;
    private final Database database;
    private final Amender amender;
    private final RerunAdvice rerunAdvice;
    private final Settlements settlements;
    private final Health health;
    private final Publisher publisher;
    private volatile boolean closing;

    private Pipeline(PipelineSettings settings, ShutdownStack started) {
        this.started = started;
        this.folder = settings.folder();
        folder.prepare();
        metrics.config().meterFilter(new MetricHelp());
        lock = started.add(FolderLock.takeOver(folder, settings.address()));
        EmbeddedBroker broker = PipelineCore.startBroker(settings, started);
        KafkaAccess kafka = PipelineCore.connect(settings, broker, started);
        StageCluster cluster = StageCluster.forServer(kafka, settings);
        core = PipelineCore.start(settings, cluster, metrics, lock, started);
        database = started.add(core.archive().openDatabase());
        if (settings.roles().contains(Role.ARCHIVER)) {
            DigestUpkeep upkeep = new DigestUpkeep(database.costly(), () -> closing);
            started.add(new Chore("lane digest", DigestUpkeep.INTERVAL, upkeep).inTheBackground());
        }
        amender = new Amender(core.archive(), database, settings.labelRules());
        rerunAdvice = new RerunAdvice(database, settings.labelRules());
        settlements = new Settlements(core.archive(), database);
        Chore search = started.add(new Chore("search for judged runs", settlements.interval(), settlements::check));
        core.archive().counters().onCommit(search::wake);
        health = new Health(folder, core.archive(), broker, kafka, started);
        started.add(this::drain);
        Recovery.Duties duties = new Recovery.Duties(
                settings.roles().contains(Role.ARCHIVER),
                settings.roles().contains(Role.PROCESSOR),
                settings.lostAfter());
        Recovery recovery = new Recovery(core.archive(), database.costly(), core.destination(), duties, () -> closing);
        started.add(new Chore("recovery", Recovery.INTERVAL, recovery));
        publisher =
                started.add(Publisher.spooling(folder.spools(), Clock.systemUTC(), settings.address(), spool -> {}));
        elsewhere()
                .forEach((address, runs) -> LOG.warn(
                        "{} in {}. Send what waits with 'clpulse flush'.",
                        WaitingSpools.describe(runs, address),
                        folder.spools()));
        PipelineMetrics.registerDelivery(metrics, core.shipper(), this::elsewhere);
        PipelineMetrics.register(
                metrics,
                core.archive().counters(),
                folder.spools(),
                () -> notReady().isEmpty());
    }

    public static Pipeline start(PipelineSettings settings) {
        ShutdownStack started = new ShutdownStack();
        try {
            return new Pipeline(settings, started);
        } catch (RuntimeException e) {
            started.close();
            throw e;
        }
    }

    public DataFolder folder() {
        return folder;
    }

    public RerunAdvice rerunAdvice() {
        return rerunAdvice;
    }

    public Vertx vertx() {
        return core.vertx();
    }

    /** Opens runs whose spools this pipeline delivers. */
    public Publisher publisher() {
        return publisher;
    }

    public KafkaAccess kafka() {
        return core.kafka();
    }

    public Archive archive() {
        return core.archive();
    }

    public Database database() {
        return database;
    }

    public Amender amender() {
        return amender;
    }

    public MeterRegistry metrics() {
        return metrics;
    }

    /** The metrics as Prometheus text. */
    public String scrape() {
        return metrics.scrape();
    }

    /** Why runs would not get through at present. It does not block. */
    public Optional<String> notReady() {
        if (closing) {
            return Optional.of("the server is stopping");
        }
        return health.problem()
                .or(core::problem)
                .or(() -> core.stages().areRunning() ? Optional.empty() : Optional.of("the server is starting"));
    }

    /** Why a new run would be turned away. After a pause, its spool holds it while the pipeline finds Kafka again. */
    public Optional<String> takesNoRuns() {
        return !closing && health.hasJustWoken() ? health.diskProblem() : notReady();
    }

    /** Completes once Kafka has the whole of a run that was opened through {@link #publisher}. */
    public CompletableFuture<Void> acknowledged(String runId) {
        CompletableFuture<Void> answer = core.shipper().acknowledged(runId);
        core.shipping().wake();
        return answer;
    }

    /** Completes once the run that ended with this event is judged and archived. Time it out or cancel it to give up. */
    public CompletableFuture<Receipt> judged(String runId, long lastSeq) {
        core.shipping().wake();
        return settlements.await(runId, lastSeq);
    }

    /** As {@link #judged}, without waiting for the pipeline. It reads the archive, so it blocks. */
    public Optional<Receipt> receipt(String runId, long lastSeq) {
        return settlements.find(runId, lastSeq);
    }

    /** Whether there is proof that a run, which Kafka has had whole for so long, will never be archived. It blocks. */
    public boolean hasLost(String runId, long lastSeq, Duration waited) {
        return core.destination().hasLost(runId, lastSeq, waited);
    }

    @Override
    public void close() {
        closing = true;
        started.close();
    }

    /** How many runs in the folder wait for each destination that this server is not. */
    private Map<SpoolAddress, Integer> elsewhere() {
        return WaitingSpools.in(folder.spools()).notTakenBy(lock.self()::takes);
    }

    /** Gives up as soon as something is broken: what is left is safe in the spools and in Kafka. */
    private void drain() throws IOException {
        Deadline deadline =
                Deadline.after(LONGEST_DRAIN).orWhen(() -> health.problem().isPresent());
        for (Spool spool : Spool.list(folder.spools())) {
            if (!spool.hasWriter()
                    && lock.self().takes(spool.address())
                    && !deadline.await(acknowledged(spool.runId())::isDone)) {
                LOG.warn("Run {} stays in {} for the next start", spool.runId(), folder.spools());
            }
        }
        core.stages().drain(deadline);
    }
}

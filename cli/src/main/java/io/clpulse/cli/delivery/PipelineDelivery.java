package io.clpulse.cli.delivery;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.process.Logging;
import io.clpulse.cli.terminal.Terminal;
import io.clpulse.ingest.delivery.Courier;
import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.delivery.IngestedRun;
import io.clpulse.ingest.delivery.Receipt;
import io.clpulse.ingest.delivery.Receipt.MarkedFailure;
import io.clpulse.ingest.kafka.KafkaSettings;
import io.clpulse.processors.history.Reruns;
import io.clpulse.query.archive.ArchiveQuestions;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.query.gate.IngestedRuns;
import io.clpulse.query.gate.Receipts;
import io.clpulse.query.gate.RerunAdvice;
import io.clpulse.query.questions.LatestDurations;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.server.pipeline.CommandPipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.storage.Database;
import io.clpulse.storage.commit.ArchiveSite;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Through the data folder's own pipeline, which this process starts unless another has. */
final class PipelineDelivery extends SpooledDelivery {
    private final PipelineSettings settings;
    private final ArchiveSite site;
    /** Only asked, and only on a cluster that turns out to have servers of its own. */
    private final Optional<KafkaDelivery> cluster;

    private @Nullable Database database;
    private @Nullable Set<String> fingerprints;
    private boolean late;

    private PipelineDelivery(PipelineSettings settings, Duration patience) {
        super(settings.folder(), settings.address(), patience);
        this.settings = settings;
        this.site = ArchiveSites.of(settings.folder());
        this.cluster = settings.kafka().map(kafka -> new KafkaDelivery(folder, kafka, patience));
    }

    /** Its type lets the slim executor load the caller without this class. */
    static SpooledDelivery open(
            DataFolder folder, Optional<KafkaSettings> kafka, ConfigFile config, Duration patience) {
        Logging.echoDeliveryWarnings();
        return new PipelineDelivery(
                PipelineSettings.whole(folder, kafka, config.notifications(Terminal::warn))
                        .with(config.labelRules()),
                patience);
    }

    @Override
    public void startLate() {
        late = cluster.isEmpty();
    }

    @Override
    void prepare() {
        CommandPipeline.checkFolder(settings);
        if (!late) {
            super.prepare();
        }
    }

    @Override
    Courier newCourier() {
        return new CommandPipeline(settings);
    }

    @Override
    String place(String runId) {
        return cluster.filter(kafka -> archived(runId, 0).isEmpty())
                .map(kafka -> kafka.place(runId))
                .orElse("Stored in " + site);
    }

    @Override
    public Reruns reruns(List<Summary> parts) {
        return database()
                .map(archive -> archive.asOneRead(() -> new RerunAdvice(archive, settings.labelRules()).of(parts)))
                .or(() -> cluster.map(kafka -> kafka.reruns(parts)))
                .orElse(Reruns.NONE);
    }

    @Override
    public void forEachMark(String runId, long lastSeq, Consumer<MarkedFailure> action) {
        if (archived(runId, lastSeq).isPresent()) {
            Receipts receipts = new Receipts(database().orElseThrow());
            forEachInPages(offset -> receipts.marks(runId, offset), action);
        } else {
            cluster.ifPresent(kafka -> kafka.forEachMark(runId, lastSeq, action));
        }
    }

    @Override
    public Optional<Receipt> receipt(String runId, long lastSeq, boolean needed) {
        return archived(runId, lastSeq).or(() -> cluster.flatMap(kafka -> kafka.receipt(runId, lastSeq, needed)));
    }

    @Override
    public Map<String, Duration> durations(Lane lane) {
        String device = settings.labelRules().deviceAliases().getOrDefault(lane.device(), lane.device());
        return askAboutThePast(() -> database()
                        .map(archive ->
                                LatestDurations.of(new ArchiveQuestions(archive), new Scope(lane.suite(), device))))
                .orElse(Map.of());
    }

    @Override
    public Optional<IngestedRun> ingested(String fingerprint) {
        return askAboutThePast(() -> runWith(fingerprint));
    }

    private Optional<IngestedRun> runWith(String fingerprint) {
        Optional<IngestedRuns> stored = database().map(IngestedRuns::new);
        if (fingerprints == null) {
            fingerprints = stored.map(IngestedRuns::fingerprints).orElse(Set.of());
        }
        return fingerprints.contains(fingerprint) ? stored.flatMap(runs -> runs.find(fingerprint)) : Optional.empty();
    }

    @Override
    public Optional<Receipt> recall(String runId) {
        return askAboutThePast(() -> archived(runId, 0));
    }

    @Override
    public synchronized void close() {
        super.close();
        if (database != null) {
            database.close();
        }
        cluster.ifPresent(KafkaDelivery::close);
    }

    private Optional<Receipt> archived(String runId, long lastSeq) {
        return database().flatMap(archive -> archive.asOneRead(() -> new Receipts(archive).find(runId, lastSeq)));
    }

    /** Empty while there is no archive. */
    private synchronized Optional<Database> database() {
        if (database == null && Database.exists(site)) {
            database = Database.open(site);
        }
        return Optional.ofNullable(database);
    }
}

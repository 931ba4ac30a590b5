package io.clpulse.processors.notify;

import io.clpulse.processors.notify.AlertSource.Content;
import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.processors.notify.DeliveryPlan.Step;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Brings one receiver up to date with the stored alerts. One thread calls it. */
final class ReceiverUpdater {
    private static final int BATCH = 50;
    private static final Duration REPEAT_EVERY = Duration.ofMinutes(1);

    private final NotifyConfig config;
    private final Receiver receiver;
    private final AlertSource source;
    private final DeliveryJournal journal;
    private final Clock clock;
    private final ReceiverClient client;
    private final MeterRegistry meters;
    private final Counter delivered;
    private final Counter failed;
    private final Gauge pendingGauge;
    private final AtomicInteger pending = new AtomicInteger();
    /** Versions in which the last look found nothing to send. */
    private @Nullable List<Version> dealtWith;

    private Instant nextRepeat = Instant.MIN;

    ReceiverUpdater(
            NotifyConfig config,
            Receiver receiver,
            AlertSource source,
            DeliveryRecords records,
            MeterRegistry meters,
            Clock clock) {
        this.config = config;
        this.receiver = receiver;
        this.source = source;
        this.journal = new DeliveryJournal(records, receiver);
        this.clock = clock;
        this.meters = meters;
        client = new ReceiverClient(receiver, clock);
        delivered = meters.counter("clpulse.deliveries", "receiver", receiver.name(), "result", "delivered");
        failed = meters.counter("clpulse.deliveries", "receiver", receiver.name(), "result", "failed");
        pendingGauge = Gauge.builder("clpulse.deliveries.pending", pending::get)
                .tag("receiver", receiver.name())
                .register(meters);
    }

    /** Sends all that is due. After an exception, the next call takes up what is left. */
    void deliver() throws DeliveryException, IOException, InterruptedException {
        Instant now = clock.instant();
        boolean repeat = receiver.holdsState() && !now.isBefore(nextRepeat);
        List<Version> versions = source.versions();
        if (!repeat && versions.equals(dealtWith)) {
            return;
        }
        if (!versions.equals(dealtWith)) {
            // Another notifier may have been at work, before this one started or while it was frozen.
            journal.load();
        }
        dealtWith = null;
        DeliveryPlan plan = new DeliveryPlan(config, receiver, journal, repeat);
        versions.forEach(plan::add);
        journal.record(plan.quiet());
        send(plan.steps());
        dealtWith = plan.steps().isEmpty() ? versions : null;
        if (repeat) {
            nextRepeat = now.plus(REPEAT_EVERY);
        }
    }

    void close() {
        meters.remove(pendingGauge);
    }

    private void send(List<Step> steps) throws DeliveryException, IOException, InterruptedException {
        pending.set(steps.size());
        Set<String> refusedAlerts = new HashSet<>();
        DeliveryException refusal = null;
        for (int from = 0; from < steps.size(); from += BATCH) {
            List<Step> batch = steps.subList(from, Math.min(from + BATCH, steps.size()));
            Map<String, Content> contents = contentsOf(batch);
            for (Step step : batch) {
                String alertId = step.version().alertId();
                try {
                    if (!refusedAlerts.contains(alertId)) {
                        send(
                                step,
                                Objects.requireNonNull(
                                        contents.get(key(alertId, step.version().version()))));
                    }
                } catch (DeliveryException e) {
                    failed.increment();
                    if (!e.isAboutContent()) {
                        throw e;
                    }
                    refusedAlerts.add(alertId);
                    refusal = e;
                }
            }
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    private void send(Step step, Content content) throws DeliveryException, IOException, InterruptedException {
        client.send(new Notification(step.event(), content.alert(), content.time(), config.pageUrl()));
        String alertId = step.version().alertId();
        if (!step.after().equals(journal.get(alertId))) {
            journal.record(Map.of(alertId, step.after()));
        }
        delivered.increment();
        pending.decrementAndGet();
    }

    private Map<String, Content> contentsOf(List<Step> batch) {
        Map<String, Content> contents = new HashMap<>();
        for (Content content : source.contents(batch.stream().map(Step::version).toList())) {
            contents.put(key(content.alert().getAlertId(), content.alert().getVersion()), content);
        }
        return contents;
    }

    private static String key(String alertId, int version) {
        return alertId + ' ' + version;
    }
}

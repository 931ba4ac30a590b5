package io.clpulse.processors.notify;

import static java.util.stream.Collectors.toMap;

import io.clpulse.processors.notify.AlertSource.Content;
import io.clpulse.processors.notify.AlertSource.Version;
import io.clpulse.processors.notify.DeliveryPlan.Step;
import io.clpulse.schemas.problem.Problems;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
    private final DeliveryRecords records;
    private final Gathering gathering;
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
    private boolean mayBeFaulty = true;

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
        this.records = records;
        this.gathering = new Gathering(source, journal, receiver.gather());
        this.clock = clock;
        this.meters = meters;
        client = new ReceiverClient(receiver, clock);
        delivered = meters.counter("clpulse.deliveries", "receiver", receiver.name(), "result", "delivered");
        failed = meters.counter("clpulse.deliveries", "receiver", receiver.name(), "result", "failed");
        pendingGauge = Gauge.builder("clpulse.deliveries.pending", pending::get)
                .tag("receiver", receiver.name())
                .register(meters);
    }

    /**
     * Sends all that is due. After an exception, the next call takes up what is left.
     *
     * @param hurry no message waits for other lanes
     * @return whether a message does
     */
    boolean deliver(boolean hurry) throws DeliveryException, IOException, InterruptedException {
        try {
            catchUp(hurry);
        } catch (DeliveryException e) {
            Instant now = clock.instant();
            Instant since = DeliveryFault.read(records, receiver.name())
                    .map(DeliveryFault::since)
                    .orElse(now);
            mayBeFaulty = true;
            new DeliveryFault(receiver.name(), since, now, pending.get(), Problems.reason(e)).write(records);
            throw e;
        }
        if (mayBeFaulty && DeliveryFault.read(records, receiver.name()).isPresent()) {
            DeliveryFault.clear(records, receiver.name());
        }
        mayBeFaulty = false;
        return gathering.isWaiting();
    }

    private void catchUp(boolean hurry) throws DeliveryException, IOException, InterruptedException {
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
        send(
                receiver.type() == Receiver.Type.SLACK
                        ? gathering.due(
                                plan.steps(),
                                versions,
                                version -> config.sends(receiver, version.lane(), version.kind()),
                                now,
                                hurry)
                        : plan.steps().stream().map(Bulletin::of).toList());
        dealtWith = plan.steps().isEmpty() ? versions : null;
        if (repeat) {
            nextRepeat = now.plus(REPEAT_EVERY);
        }
    }

    void close() {
        meters.remove(pendingGauge);
    }

    private void send(List<Bulletin> bulletins) throws DeliveryException, IOException, InterruptedException {
        pending.set(bulletins.size());
        Set<String> refusedAlerts = new HashSet<>();
        DeliveryException refusal = null;
        for (int from = 0; from < bulletins.size(); from += BATCH) {
            List<Bulletin> batch = bulletins.subList(from, Math.min(from + BATCH, bulletins.size()));
            Map<String, Content> contents = contentsOf(batch);
            for (Bulletin bulletin : batch) {
                List<String> alertIds = bulletin.steps().stream()
                        .map(step -> step.version().alertId())
                        .toList();
                Version lead = bulletin.lead().version();
                try {
                    if (Collections.disjoint(refusedAlerts, alertIds)) {
                        send(bulletin, Objects.requireNonNull(contents.get(key(lead.alertId(), lead.version()))));
                    }
                } catch (DeliveryException e) {
                    failed.increment();
                    if (!e.isAboutContent()) {
                        throw e;
                    }
                    refusedAlerts.addAll(alertIds);
                    refusal = e;
                }
            }
        }
        if (refusal != null) {
            throw refusal;
        }
    }

    private void send(Bulletin bulletin, Content content) throws DeliveryException, IOException, InterruptedException {
        Optional<Notification.Event> event = bulletin.event(journal);
        if (event.isPresent()) {
            client.send(new Notification(
                    event.get(),
                    content.alert(),
                    content.time(),
                    config.pageUrl(),
                    bulletin.lanes(),
                    bulletin.outstanding()));
            delivered.increment();
        }
        journal.record(bulletin.steps().stream()
                .filter(step -> !step.after().equals(journal.get(step.version().alertId())))
                .collect(toMap(step -> step.version().alertId(), Step::after)));
        pending.decrementAndGet();
    }

    private Map<String, Content> contentsOf(List<Bulletin> batch) {
        Map<String, Content> contents = new HashMap<>();
        for (Content content : source.contents(
                batch.stream().map(bulletin -> bulletin.lead().version()).toList())) {
            contents.put(key(content.alert().getAlertId(), content.alert().getVersion()), content);
        }
        return contents;
    }

    private static String key(String alertId, int version) {
        return alertId + ' ' + version;
    }
}

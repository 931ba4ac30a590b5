package io.clpulse.processors.notify;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.List;

/** Delivers stored alerts, at least once each, on a thread for each receiver. None of its methods blocks. */
public final class Notifier implements AutoCloseable {
    private final List<CourierThread> couriers;

    private Notifier(List<CourierThread> couriers) {
        this.couriers = couriers;
    }

    /** Starts with whatever the records show to be undelivered. */
    public static Notifier start(
            NotifyConfig config, AlertSource source, DeliveryRecords records, MeterRegistry meters, Clock clock) {
        List<CourierThread> couriers = config.receivers().stream()
                .map(receiver -> new CourierThread(
                        new ReceiverUpdater(config, receiver, source, records, meters, clock), receiver))
                .toList();
        couriers.forEach(CourierThread::start);
        return new Notifier(couriers);
    }

    /** Says that the source may hold something new. It cuts no back-off short. */
    public void wake() {
        couriers.forEach(CourierThread::wake);
    }

    /** For a process that is about to end: from now on, no message waits for other lanes. */
    public void hurry() {
        couriers.forEach(CourierThread::hurry);
    }

    /** Whether a delivery is under way or about to be tried. */
    public boolean isBusy() {
        return couriers.stream().anyMatch(CourierThread::isBusy);
    }

    @Override
    public void close() {
        couriers.forEach(CourierThread::stop);
    }
}

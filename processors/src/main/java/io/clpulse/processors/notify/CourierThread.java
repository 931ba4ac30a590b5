package io.clpulse.processors.notify;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when one receiver's courier goes: at once on news, now and then otherwise, and less often after failures. */
final class CourierThread {
    private static final Logger LOG = LoggerFactory.getLogger(CourierThread.class);

    /** Other processes store alerts, acknowledgements and mutes without waking this one. */
    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);

    private static final Duration LOOK_WHILE_GATHERING = Duration.ofSeconds(2);
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);
    private static final Duration WORTH_WAITING = Duration.ofSeconds(3);

    private final ReceiverUpdater courier;
    private final Receiver receiver;
    private final Thread thread;
    private long dueNs = System.nanoTime();
    private long firstAttemptNs;
    private boolean news = true;
    private boolean delivering;
    private int failures;
    private volatile boolean hurry;

    CourierThread(ReceiverUpdater courier, Receiver receiver) {
        this.courier = courier;
        this.receiver = receiver;
        thread = new Thread(this::run, "notifier-" + receiver.name());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    synchronized void wake() {
        news = true;
        notifyAll();
    }

    synchronized void hurry() {
        if (!hurry) {
            hurry = true;
            wake();
        }
    }

    /** Only quick retries are waited for, so a receiver that hangs costs a command one time-out. */
    synchronized boolean isBusy() {
        return failures == 0 ? delivering || news : dueNs - firstAttemptNs < WORTH_WAITING.toNanos();
    }

    void stop() {
        thread.interrupt();
        courier.close();
    }

    private void run() {
        try {
            while (true) {
                awaitTurn();
                attempt();
            }
        } catch (InterruptedException e) {
            LOG.debug("Stopped delivering to {}", receiver);
        }
    }

    private void attempt() throws InterruptedException {
        try {
            succeeded(courier.deliver(hurry));
        } catch (DeliveryException e) {
            if (failed(e.retryAfter()) == 1) {
                LOG.warn(
                        "Cannot deliver alerts to {}: {}. They are kept, and will be sent again.",
                        receiver,
                        e.getMessage());
            } else {
                LOG.info("Still cannot deliver alerts to {}: {}", receiver, e.getMessage());
            }
        } catch (IOException | RuntimeException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            failed(Duration.ZERO);
            LOG.error("Cannot work out which alerts {} is due: {}. They are kept.", receiver, Problems.reason(e), e);
        }
    }

    private synchronized void awaitTurn() throws InterruptedException {
        while (!(news && failures == 0) && dueNs - System.nanoTime() > 0) {
            NANOSECONDS.timedWait(this, dueNs - System.nanoTime());
        }
        news = false;
        delivering = true;
        if (failures == 0) {
            firstAttemptNs = System.nanoTime();
        }
    }

    private synchronized void succeeded(boolean gathering) {
        delivering = false;
        failures = 0;
        dueNs = System.nanoTime() + (gathering ? LOOK_WHILE_GATHERING : LOOK_EVERY).toNanos();
    }

    /** Returns the number of failures in a row. */
    private synchronized int failed(Duration retryAfter) {
        long backoffMs = Math.min(FIRST_BACKOFF.toMillis() << Math.min(failures, 20), LONGEST_BACKOFF.toMillis());
        long waitMs = Math.max(backoffMs + ThreadLocalRandom.current().nextLong(backoffMs / 5), retryAfter.toMillis());
        delivering = false;
        failures++;
        dueNs = System.nanoTime() + Duration.ofMillis(waitMs).toNanos();
        return failures;
    }
}

package io.clpulse.executor.run;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.executor.rerun.RerunQueue;
import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Runs assignments: each device's in turn, all devices at once, and a timed test with nothing beside it. */
public final class Runner {
    private final WorkerPool workers;
    private final Controls controls;
    private final Cancellation cancellation = new Cancellation();
    private final ReadWriteLock machine = new ReentrantReadWriteLock(true);
    private volatile boolean stopping;

    public Runner(WorkerPool workers, Controls controls) {
        this.workers = workers;
        this.controls = controls;
    }

    /**
     * Ends every run before it returns. If the machine fails, as when a device is gone, the other devices go on, and
     * the failure is thrown at the end.
     */
    public void run(List<Assignment> assignments) {
        List<Agenda> agendas = assignments.stream()
                .map(assignment -> new Agenda(assignment, controls))
                .toList();
        List<CompletableFuture<Void>> jobs = new ArrayList<>();
        agendas.stream()
                .collect(groupingBy(agenda -> agenda.assignment().device().index()))
                .forEach((device, own) -> {
                    for (int job = 0; job < controls.jobs(); job++) {
                        String name = "device-" + device + "-job-" + job;
                        jobs.add(CompletableFuture.runAsync(() -> work(own), task -> new Thread(task, name).start()));
                    }
                });
        Ending unfinished = Ending.LOST;
        try {
            CompletableFuture.allOf(jobs.toArray(CompletableFuture[]::new)).join();
            unfinished = Ending.INTERRUPTED;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            for (Agenda agenda : agendas) {
                agenda.end(unfinished);
            }
        }
    }

    /** Stops at once. Tests in progress become incomplete. */
    public void cancel() {
        stopping = true;
        cancellation.request();
        workers.kill();
    }

    private void work(List<Agenda> agendas) {
        try (WorkerSupervisor supervisor = new WorkerSupervisor(workers, controls, cancellation)) {
            for (Agenda agenda : agendas) {
                for (Optional<Entry> entry = agenda.take(); entry.isPresent() && !stopping; entry = agenda.take()) {
                    if (carryOut(agenda, entry.get(), supervisor) && agenda.finishOne() && rerun(agenda, supervisor)) {
                        agenda.end(Ending.COMPLETED);
                    }
                }
            }
        }
    }

    /** Runs a test and its retries. False if the run was stopped first. */
    private boolean carryOut(Agenda agenda, Entry entry, WorkerSupervisor supervisor) {
        List<Lock> locks = new ArrayList<>();
        if (controls.retries() > 0) {
            locks.add(agenda.lockOf(entry));
        }
        locks.add(entry.test().timed() ? machine.writeLock() : machine.readLock());
        locks.forEach(Lock::lock);
        try {
            Optional<Status> status = stopping ? Optional.empty() : supervisor.run(agenda.task(entry, false), false);
            for (int retry = 0; status.filter(Statuses::isUnexpectedFailure).isPresent(); retry++) {
                agenda.noteFailure(entry);
                if (retry == controls.retries() || stopping) {
                    break;
                }
                status = supervisor.run(agenda.task(entry, true), true);
            }
            // Another job's failure may still be waiting for its retry.
            boolean toBlame =
                    controls.retries() == 0 || status.filter(Statuses::isGood).isEmpty();
            if (controls.stopOnError()
                    && toBlame
                    && agenda.assignment().target().hasFailed()) {
                stopping = true;
            }
            return status.isPresent();
        } finally {
            locks.forEach(Lock::unlock);
        }
    }

    /** Executes what the run's advisor asks for, with nothing beside it. False if it was cancelled. */
    private boolean rerun(Agenda agenda, WorkerSupervisor supervisor) {
        if (cancellation.comesWithin(Duration.ZERO)) {
            return false;
        }
        Assignment assignment = agenda.assignment();
        RerunQueue queue = assignment.reruns().start(agenda.failed());
        for (Optional<RerunQueue.Turn> turn = queue.next(false); turn.isPresent(); turn = queue.next(false)) {
            String test = turn.get().tests().get(0);
            Entry entry = assignment.entries().stream()
                    .filter(own -> own.test().name().equals(test))
                    .findFirst()
                    .orElseThrow(
                            () -> new IllegalArgumentException("cannot rerun " + test + ": the run has no such test"));
            Optional<Status> status =
                    alone(agenda.task(entry, turn.get().retried().contains(test)), supervisor);
            if (status.isEmpty()) {
                return false;
            }
            queue.settle(
                    turn.get(),
                    Statuses.isGood(status.get()) ? Set.of(test) : Set.of(),
                    Statuses.isUnexpectedFailure(status.get()) ? Set.of(test) : Set.of());
        }
        queue.shortfall().forEach(assignment.target()::emit);
        return true;
    }

    private Optional<Status> alone(Agenda.Task task, WorkerSupervisor supervisor) {
        machine.writeLock().lock();
        try {
            return cancellation.comesWithin(Duration.ZERO) ? Optional.empty() : supervisor.run(task, true);
        } finally {
            machine.writeLock().unlock();
        }
    }
}

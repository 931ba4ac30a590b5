package io.clpulse.executor.run;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.executor.worker.WorkerPool;
import io.clpulse.schemas.avro.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
        try (Supervisor supervisor = new Supervisor(workers, controls, cancellation)) {
            for (Agenda agenda : agendas) {
                for (Optional<Agenda.Task> task = agenda.take(); task.isPresent() && !stopping; task = agenda.take()) {
                    if (carryOut(task.get(), supervisor)) {
                        agenda.finishTask();
                    }
                }
            }
        }
    }

    private boolean carryOut(Agenda.Task task, Supervisor supervisor) {
        Lock turn = task.entry().test().timed() ? machine.writeLock() : machine.readLock();
        turn.lock();
        try {
            boolean finished = !stopping && supervisor.run(task);
            if (controls.stopOnError() && task.assignment().target().hasFailed()) {
                stopping = true;
            }
            return finished;
        } finally {
            turn.unlock();
        }
    }
}

package io.clpulse.executor.schedule;

import static java.util.stream.Collectors.toSet;

import io.clpulse.executor.rerun.Inquest;
import io.clpulse.executor.rerun.RerunQueue;
import io.clpulse.schemas.avro.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs workloads with their repeats, retries and reruns: each device's in turn, and all devices at once. */
public final class Scheduler {
    private final Pace pace;
    private final BooleanSupplier cancelled;
    private final Dispatcher dispatcher;

    private Scheduler(List<Agenda> agendas, Pace pace, BooleanSupplier cancelled) {
        this.pace = pace;
        this.cancelled = cancelled;
        this.dispatcher = new Dispatcher(agendas, pace, cancelled);
    }

    /**
     * Ends every run before it returns. If the machine fails, as when a device is gone, the other devices go on, and
     * the failure is thrown at the end.
     *
     * @param cancelled keeps anything from starting; what is running must heed it by itself
     */
    public static void run(List<Workload> workloads, Pace pace, BooleanSupplier cancelled) {
        List<Agenda> agendas =
                workloads.stream().map(workload -> new Agenda(workload, pace)).toList();
        Scheduler scheduler = new Scheduler(agendas, pace, cancelled);
        agendas.stream()
                .filter(agenda -> !agenda.hasUnstarted() && !cancelled.getAsBoolean())
                .forEach(agenda -> agenda.end(Ending.COMPLETED));
        List<CompletableFuture<Void>> jobs = new ArrayList<>();
        workloads.stream().map(Workload::device).distinct().forEach(device -> {
            for (int number = 0; number < pace.jobs(); number++) {
                Job job = new Job(device, number);
                String name = "device-" + device + "-job-" + number;
                jobs.add(CompletableFuture.runAsync(() -> scheduler.work(job), task -> new Thread(task, name).start()));
            }
        });
        Ending unfinished = Ending.LOST;
        try {
            CompletableFuture.allOf(jobs.toArray(CompletableFuture[]::new)).join();
            for (Agenda agenda : agendas) {
                Job job = new Job(agenda.workload().device(), 0);
                agenda.cleaningOwed().stream()
                        .takeWhile(work -> !cancelled.getAsBoolean())
                        .forEach(work -> work.begin().runAlone(job, cancelled));
            }
            unfinished = Ending.INTERRUPTED;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            for (Agenda agenda : agendas) {
                agenda.end(unfinished);
            }
        }
    }

    private void work(Job job) {
        Dispatcher.Task held = null;
        boolean done = false;
        try {
            for (Optional<Dispatcher.Share> share = dispatcher.take(job.device());
                    share.isPresent();
                    share = dispatcher.take(job.device())) {
                Dispatcher.Task task = share.get().task();
                held = task;
                runPieces(job, share.get());
                boolean endsRun = dispatcher.leave(task) && dispatcher.finish(task, conclude(job, task));
                held = null;
                if (endsRun) {
                    close(job, task.agenda);
                }
            }
            done = true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (!done) {
                dispatcher.abandon(job.device(), held);
            }
        }
    }

    private void runPieces(Job job, Dispatcher.Share share) {
        Dispatcher.Task task = share.task();
        if (share.piece() == null) {
            task.agenda.workload().run().started(task.work.name());
        } else {
            share.piece().accept(job);
        }
        for (Optional<Consumer<Job>> piece = dispatcher.more(task); piece.isPresent(); piece = dispatcher.more(task)) {
            piece.get().accept(job);
        }
    }

    /** Retries what failed, while the round still holds its locks. */
    private RoundResult conclude(Job job, Dispatcher.Task task) {
        if (dispatcher.isBroken(job.device())) {
            return RoundResult.STOPPED;
        }
        ScheduledRun run = task.agenda.workload().run();
        RoundResult result = task.round.result();
        for (int retry = 0; !result.failed().isEmpty(); retry++) {
            task.agenda.failedTests().addAll(result.failed());
            if (retry == pace.retries() || dispatcher.isStopping()) {
                break;
            }
            result = task.work.again(job, result.failed(), result.failed());
        }
        // Another job's failure may still be waiting for its retry.
        boolean toBlame = pace.retries() == 0
                || !result.failed().isEmpty()
                || result.passed().isEmpty();
        if (pace.stopOnError() && toBlame && run.hasFailed()) {
            dispatcher.stop();
        }
        if (result.finished() && !cancelled.getAsBoolean()) {
            run.finished(task.work.name());
        }
        return result;
    }

    /** Executes what the run's advisor asks for, with nothing beside it, and ends the run unless it is cancelled. */
    private void close(Job job, Agenda agenda) throws InterruptedException {
        if (cancelled.getAsBoolean()) {
            return;
        }
        Workload workload = agenda.workload();
        RerunQueue queue = workload.reruns().start(Set.copyOf(agenda.failedTests()));
        if (!queue.tests().isEmpty()) {
            alone(new RerunStep(agenda, queue, job, cancelled)::run);
        }
        if (!cancelled.getAsBoolean()) {
            holdInquest(job, agenda);
        }
        if (!cancelled.getAsBoolean()) {
            queue.shortfall().forEach(workload.run()::emit);
            agenda.end(workload.works().stream().allMatch(Work::isComplete) ? Ending.COMPLETED : Ending.TRUNCATED);
        }
    }

    private void holdInquest(Job job, Agenda agenda) throws InterruptedException {
        Workload workload = agenda.workload();
        Inquest inquest = workload.reruns().inquest();
        List<String> tests = inquest.choose();
        if (tests.isEmpty()) {
            return;
        }
        Set<Work> owners =
                tests.stream().flatMap(test -> workload.ownerOf(test).stream()).collect(toSet());
        Runnable hold = () -> inquest.hold(
                test -> workload.ownerOf(test).flatMap(work -> workload.run().rehearsal(work, test)));
        alone(() -> new FixtureScope(agenda.precedence(), job, cancelled).around(owners, hold));
    }

    private void alone(Runnable step) throws InterruptedException {
        dispatcher.takeMachine();
        try {
            step.run();
        } finally {
            dispatcher.returnMachine();
        }
    }
}

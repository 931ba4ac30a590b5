package io.clpulse.executor.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each job does next. A job starts the first work that may start, and failing that helps with a round
 * that has pieces to spare. Locks and being alone hold for the machine, and processors for a device.
 */
final class Dispatcher {
    private final List<Agenda> agendas;
    private final Pace pace;
    private final BooleanSupplier cancelled;
    private final List<Task> running = new ArrayList<>();
    private final Set<String> locks = new HashSet<>();
    private final Map<Integer, Integer> busyJobs = new HashMap<>();
    private final Set<Integer> brokenDevices = new HashSet<>();
    /** The run that can only go on alone. Others start nothing, or it might wait for ever. */
    private @Nullable Agenda nextAlone;

    private int wantMachine;
    private boolean machineTaken;
    private volatile boolean stopped;

    /** A round that has begun. It keeps its locks through its retries. */
    static final class Task {
        final Agenda agenda;
        final Work work;
        final Round round;
        private int jobs = 1;
        private boolean shared;
        private boolean closed;

        private Task(Agenda agenda, Work work, Round round) {
            this.agenda = agenda;
            this.work = work;
            this.round = round;
        }
    }

    /** A job's part in a task. The job that begins it has no piece yet. */
    record Share(Task task, @Nullable Consumer<Job> piece) {}

    Dispatcher(List<Agenda> agendas, Pace pace, BooleanSupplier cancelled) {
        this.agendas = agendas;
        this.pace = pace;
        this.cancelled = cancelled;
    }

    /** Waits for something to do. Empty when the device has no more. */
    synchronized Optional<Share> take(int device) throws InterruptedException {
        while (!isStopping() && !brokenDevices.contains(device)) {
            Optional<Agenda> agenda = agendas.stream()
                    .filter(own -> own.workload().device() == device && own.hasUnstarted())
                    .findFirst();
            Optional<Share> share = agenda.flatMap(this::begin).or(() -> help(device));
            if (share.isPresent()) {
                return share;
            }
            if (agenda.isEmpty() && running.stream().noneMatch(task -> deviceOf(task) == device)) {
                break;
            }
            if (running.isEmpty() && wantMachine == 0 && (nextAlone == null || agenda.equals(Optional.of(nextAlone)))) {
                throw new IllegalArgumentException("works wait for each other");
            }
            wait();
        }
        return Optional.empty();
    }

    /** The task's next piece, for a job that has a share in it. */
    synchronized Optional<Consumer<Job>> more(Task task) {
        // The first piece is for the job that began it.
        task.shared = Round.mayBeShared(task.work.ordering());
        notifyAll();
        return nextPiece(task);
    }

    /** Returns whether this job was the last in the task, and so must {@link #finish} it. */
    synchronized boolean leave(Task task) {
        if (--task.jobs == 0) {
            task.closed = true;
            return true;
        }
        busyJobs.merge(deviceOf(task), -1, Integer::sum);
        notifyAll();
        return false;
    }

    /** Returns whether its run has nothing more to do. */
    synchronized boolean finish(Task task, RoundResult result) {
        release(task);
        return result.finished() && task.agenda.finish(task.work, result.sound());
    }

    /** After a job's failure its device starts nothing more, and the other devices go on. */
    synchronized void abandon(int device, @Nullable Task task) {
        brokenDevices.add(device);
        if (task != null && (task.closed || leave(task))) {
            release(task);
        }
        if (nextAlone != null && nextAlone.workload().device() == device) {
            nextAlone = null;
        }
        notifyAll();
    }

    synchronized boolean isBroken(int device) {
        return brokenDevices.contains(device);
    }

    /** Waits until nothing runs. Nothing starts before {@link #returnMachine}. */
    synchronized void takeMachine() throws InterruptedException {
        wantMachine++;
        while (machineTaken || !running.isEmpty()) {
            wait();
        }
        machineTaken = true;
    }

    synchronized void returnMachine() {
        wantMachine--;
        machineTaken = false;
        notifyAll();
    }

    /** Lets what is running end, and starts no more. */
    void stop() {
        stopped = true;
    }

    boolean isStopping() {
        return stopped || cancelled.getAsBoolean();
    }

    private Optional<Share> begin(Agenda agenda) {
        if (wantMachine > 0
                || (nextAlone != null && !nextAlone.equals(agenda))
                || running.stream().anyMatch(task -> task.work.ordering().serial())) {
            return Optional.empty();
        }
        for (Work work : agenda.waiting()) {
            if (!agenda.isReady(work)) {
                continue;
            }
            if (work.ordering().serial() && !running.isEmpty()) {
                nextAlone = agenda;
            } else if (fits(agenda, work)) {
                nextAlone = null;
                return Optional.of(new Share(start(agenda, work), null));
            }
        }
        return Optional.empty();
    }

    /** A test's other repeats must not come between a failure and its retries. */
    private boolean fits(Agenda agenda, Work work) {
        return Collections.disjoint(locks, work.ordering().locks())
                && freeJobs(agenda.workload().device()) >= weight(work)
                && ((work.overlapsItself() && pace.retries() == 0)
                        || running.stream().noneMatch(task -> task.work.equals(work)));
    }

    private Task start(Agenda agenda, Work work) {
        Round round = agenda.start(work).map(setUp -> blocked(work, setUp)).orElseGet(work::begin);
        Task task = new Task(agenda, work, round);
        running.add(task);
        locks.addAll(work.ordering().locks());
        busyJobs.merge(deviceOf(task), weight(work), Integer::sum);
        notifyAll();
        return task;
    }

    private static Round blocked(Work work, Work setUp) {
        return Round.of(job -> {
            work.leaveOut("it needs a fixture that " + setUp.name() + " failed to set up");
            return new RoundResult(Set.of(), Set.of(), false, true);
        });
    }

    private Optional<Share> help(int device) {
        for (Task task : running) {
            boolean open = deviceOf(task) == device && task.shared && !task.closed && freeJobs(device) > 0;
            Optional<Consumer<Job>> piece = open ? nextPiece(task) : Optional.empty();
            if (piece.isPresent()) {
                task.jobs++;
                busyJobs.merge(device, 1, Integer::sum);
                return Optional.of(new Share(task, piece.get()));
            }
        }
        return Optional.empty();
    }

    private Optional<Consumer<Job>> nextPiece(Task task) {
        return cancelled.getAsBoolean() || brokenDevices.contains(deviceOf(task))
                ? Optional.empty()
                : task.round.next(task.agenda.waiting().size());
    }

    private void release(Task task) {
        if (running.remove(task)) {
            locks.removeAll(task.work.ordering().locks());
            busyJobs.merge(deviceOf(task), -weight(task.work), Integer::sum);
        }
        notifyAll();
    }

    private int freeJobs(int device) {
        return pace.jobs() - busyJobs.getOrDefault(device, 0);
    }

    private int weight(Work work) {
        return Math.max(1, Math.min(work.ordering().processors(), pace.jobs()));
    }

    private static int deviceOf(Task task) {
        return task.agenda.workload().device();
    }
}

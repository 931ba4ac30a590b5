package io.clpulse.executor.worker;

import io.clpulse.executor.opencl.Device;
import io.clpulse.schemas.problem.EnvironmentException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts workers when they are needed and keeps them between tests. The calling process never loads a driver. */
public final class WorkerPool implements AutoCloseable {
    private final Map<String, String> environment;
    private final Set<Worker> all = new HashSet<>();
    private final Deque<Worker> idle = new ArrayDeque<>();
    private @Nullable List<Device> devices;
    private boolean killed;

    public WorkerPool() {
        this(Map.of());
    }

    /** Workers get these variables beside this process's own. */
    public WorkerPool(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
    }

    /** This machine's OpenCL devices. There is at least one, or an EnvironmentException gives the cause and remedy. */
    public static List<Device> listDevices() {
        try (WorkerPool pool = new WorkerPool()) {
            return pool.devices();
        }
    }

    /** Starts this many workers without waiting for them, so that they load their drivers side by side. */
    public synchronized void prestart(int count) {
        for (int started = 0; started < count; started++) {
            idle.push(launch());
        }
    }

    /** As {@link #listDevices}, keeping the worker that answered. */
    public List<Device> devices() {
        if (devices == null) {
            Worker worker = idleOrNew();
            devices = worker.devices();
            release(worker);
        }
        return devices;
    }

    /** A worker that has this device. It goes back through {@link #release} or {@link #discard}. */
    public Worker acquire(Device device) {
        return having(device, idleOrNew());
    }

    /** As {@link #acquire}, but one that has run no test. */
    public Worker acquireFresh(Device device) {
        return having(device, launch());
    }

    private static Worker having(Device device, Worker worker) {
        if (worker.devices().stream()
                .noneMatch(
                        found -> found.index() == device.index() && found.name().equals(device.name()))) {
            throw new EnvironmentException(
                    "device %d (%s) is gone; check its driver with clinfo".formatted(device.index(), device.name()));
        }
        return worker;
    }

    public synchronized void release(Worker worker) {
        idle.push(worker);
    }

    public void discard(Worker worker) {
        synchronized (this) {
            all.remove(worker);
        }
        worker.kill();
        worker.close();
    }

    /** Ends every worker at once, busy or not, and any that is started later. */
    public synchronized void kill() {
        killed = true;
        all.forEach(Worker::kill);
    }

    @Override
    public synchronized void close() {
        all.forEach(Worker::close);
        all.clear();
        idle.clear();
    }

    private synchronized Worker idleOrNew() {
        while (!idle.isEmpty()) {
            Worker worker = idle.pop();
            if (worker.isAlive()) {
                return worker;
            }
            discard(worker);
        }
        return launch();
    }

    private synchronized Worker launch() {
        Worker worker = Worker.launch(environment);
        all.add(worker);
        if (killed) {
            worker.kill();
        }
        return worker;
    }
}

package io.clpulse.executor.run;

import io.clpulse.executor.schedule.Scheduler;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.schedule.Workload;
import io.clpulse.executor.worker.WorkerPool;
import java.util.List;

/** Runs assignments in JOCL workers. */
public final class Runner {
    private final WorkerTests tests;
    private final Controls controls;

    public Runner(WorkerPool workers, Controls controls) {
        this.tests = new WorkerTests(workers, controls);
        this.controls = controls;
    }

    /** As {@link Scheduler#run}. */
    public void run(List<Assignment> assignments) {
        try (tests) {
            Scheduler.run(assignments.stream().map(this::workload).toList(), controls.pace(), tests::isCancelled);
        }
    }

    /** Stops at once. Tests in progress become incomplete. */
    public void cancel() {
        tests.cancel();
    }

    private Workload workload(Assignment assignment) {
        List<Work> works = assignment.entries().stream()
                .map(entry -> tests.of(entry, assignment.device(), assignment.target(), null))
                .toList();
        return new Workload(assignment.device().index(), works, assignment.target(), assignment.reruns());
    }
}

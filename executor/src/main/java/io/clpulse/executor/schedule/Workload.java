package io.clpulse.executor.schedule;

import io.clpulse.executor.rerun.RerunPolicy;
import java.util.List;
import java.util.Optional;

/**
 * The works of one run.
 *
 * @param device the runs of one device share its jobs, and take turns
 */
public record Workload(int device, List<? extends Work> works, ScheduledRun run, RerunPolicy reruns) {
    /** An entry's name may begin with another's. */
    Optional<Work> ownerOf(String test) {
        return works.stream()
                .<Work>map(work -> work)
                .filter(work -> work.owns(test))
                .reduce((first, second) -> second.name().length() > first.name().length() ? second : first);
    }
}

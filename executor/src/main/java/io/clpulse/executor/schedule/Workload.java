package io.clpulse.executor.schedule;

import io.clpulse.executor.rerun.RerunPolicy;
import java.util.List;

/**
 * The works of one run.
 *
 * @param device the runs of one device share its jobs, and take turns
 */
public record Workload(int device, List<? extends Work> works, ScheduledRun run, RerunPolicy reruns) {}

package io.clpulse.executor.plan;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan's run on one device.
 *
 * @param device null only if the plan has nothing but commands; then rows of every device type run
 * @param steered whether commands are told to use the device. If not, the run is filed under the first that one names.
 * @param durations of earlier runs' tests, by their whole names
 * @param doneEntries left out, unless an entry that is not needs their fixture
 * @param doneTests whole names, left out of an entry whose harness can select
 */
public record PlanRun(
        @Nullable Device device,
        boolean steered,
        PlanTarget target,
        RerunPolicy reruns,
        Map<String, Duration> durations,
        Set<String> doneEntries,
        Set<String> doneTests) {}

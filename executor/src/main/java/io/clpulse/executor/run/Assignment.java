package io.clpulse.executor.run;

import io.clpulse.executor.opencl.Device;
import io.clpulse.executor.rerun.RerunPolicy;
import java.util.List;

/** The tests of one run. */
public record Assignment(Device device, List<Entry> entries, RunTarget target, RerunPolicy reruns) {
    public Assignment(Device device, List<Entry> entries, RunTarget target) {
        this(device, entries, target, RerunPolicy.OFF);
    }
}

package io.clpulse.executor.run;

import io.clpulse.executor.opencl.Device;
import java.util.List;

/** The tests of one run. */
public record Assignment(Device device, List<Entry> entries, RunTarget target) {}

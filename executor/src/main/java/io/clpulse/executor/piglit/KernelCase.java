package io.clpulse.executor.piglit;

import java.util.List;
import java.util.Map;

/**
 * A [test] section: one launch and what it should leave behind.
 *
 * @param inputs by index
 */
record KernelCase(String name, int line, LaunchKeys keys, Map<Integer, Argument> inputs, List<Output> outputs) {}

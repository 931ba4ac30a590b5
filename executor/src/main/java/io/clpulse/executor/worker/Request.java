package io.clpulse.executor.worker;

import io.clpulse.executor.framework.TestCase;
import io.clpulse.executor.framework.TestSettings;
import java.io.Serializable;

/** Asks a worker to run a test on the device with this index, leaving out the subtests before the first. */
public record Request(int device, TestCase test, int firstSubtest, TestSettings settings) implements Serializable {}

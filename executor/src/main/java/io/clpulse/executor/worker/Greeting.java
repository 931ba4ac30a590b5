package io.clpulse.executor.worker;

import io.clpulse.executor.opencl.Device;
import java.io.Serializable;
import java.util.List;

/** A worker's first message: its devices, and when there are none, one line for the user on why. */
record Greeting(List<Device> devices, String problem) implements Serializable {}

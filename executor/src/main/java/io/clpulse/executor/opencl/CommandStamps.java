package io.clpulse.executor.opencl;

import java.io.Serializable;

/**
 * When a command ran, by the four stamps of the device's clock. A stamp that the driver did not give is zero.
 *
 * @param hostNs the time from the call that enqueued it until the host saw it finish
 */
public record CommandStamps(long queuedNs, long submitNs, long startNs, long endNs, long hostNs)
        implements Serializable {
    public long deviceNs() {
        return endNs - startNs;
    }
}

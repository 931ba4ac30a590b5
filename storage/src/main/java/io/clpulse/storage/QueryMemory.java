package io.clpulse.storage;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The memory that all queries of this process have together, and where they put what does not fit.
 *
 * @param bytes null for a quarter of the machine's memory
 * @param dataFolder null to spill among the system's temporary files
 * @param divided whether a third is kept from {@link Database#costly() costly} queries, for the others alone
 */
public record QueryMemory(@Nullable Long bytes, @Nullable Path dataFolder, boolean divided) {
    static final QueryMemory DEFAULT = new QueryMemory(null, null, false);

    /** Holds for the queries that begin from now on. It does not start DuckDB. */
    public void apply() {
        Engine.configure(this);
    }

    long bytesOf(boolean costly) {
        long all = bytes != null
                ? bytes
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                .getTotalMemorySize()
                        / 4;
        if (!divided) {
            return all;
        }
        return costly ? all - all / 3 : all / 3;
    }
}

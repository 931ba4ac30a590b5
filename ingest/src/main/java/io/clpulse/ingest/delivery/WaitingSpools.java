package io.clpulse.ingest.delivery;

import io.clpulse.ingest.publish.Spool;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The spools in a folder whose runs are over and not yet safe, by their address, oldest first. */
public record WaitingSpools(Map<SpoolAddress, List<Spool>> byAddress) {
    public static WaitingSpools in(Path folder) {
        Map<SpoolAddress, List<Spool>> waiting = new LinkedHashMap<>();
        try {
            for (Spool spool : Spool.list(folder)) {
                if (!spool.hasWriter()) {
                    SpoolAddress address = addressOf(spool);
                    // A spool that has just been delivered has lost its address.
                    if (spool.exists()) {
                        waiting.computeIfAbsent(address, key -> new ArrayList<>())
                                .add(spool);
                    }
                }
            }
        } catch (IOException e) {
            throw new EnvironmentException("cannot read %s: %s".formatted(folder, Problems.reason(e)), e);
        }
        return new WaitingSpools(waiting);
    }

    /** Those that may be sent to this destination. */
    public List<Spool> takenBy(SpoolAddress destination) {
        return byAddress.entrySet().stream()
                .filter(group -> destination.takes(group.getKey()))
                .flatMap(group -> group.getValue().stream())
                .toList();
    }

    /** How many wait for each address that a destination does not take. */
    public Map<SpoolAddress, Integer> notTakenBy(Predicate<SpoolAddress> destination) {
        Map<SpoolAddress, Integer> counts = new LinkedHashMap<>();
        byAddress.forEach((address, spools) -> counts.put(address, spools.size()));
        counts.keySet().removeIf(destination);
        return counts;
    }

    /** Such as "2 runs wait for the server https://lab". */
    public static String describe(int runs, SpoolAddress address) {
        return (runs == 1 ? "1 run waits" : runs + " runs wait") + " for " + address;
    }

    private static SpoolAddress addressOf(Spool spool) {
        try {
            return spool.address();
        } catch (IOException e) {
            return SpoolAddress.UNKNOWN;
        }
    }
}

package io.clpulse.processors.run;

import static java.util.Objects.requireNonNullElse;

import io.clpulse.schemas.RunInfos;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunSummary;
import java.util.Map;
import java.util.Optional;

/** Tells a run that launched nothing from one whose launches could not all be seen. */
public final class TraceCoverage {
    private TraceCoverage() {}

    /** Present when the run has no launches because it was not traced. */
    public static Optional<String> whyUntraced(RunSummary run) {
        return Optional.ofNullable(properties(run.getInfo()).get(RunInfos.TRACE))
                .filter(trace -> !trace.equals(RunInfos.TRACE_ON) && run.getLaunches() == 0);
    }

    /** It was to be traced, and its program ran to the end without getting as far as a platform. */
    public static boolean neverLoaded(RunSummary run) {
        return whyUntraced(run)
                .filter(why -> why.startsWith(RunInfos.TRACE_NOT_LOADED))
                .isPresent();
    }

    /** Present when a test may have launched more than the run shows. */
    public static Optional<String> whyNotWhole(RunSummary run) {
        Map<String, String> properties = properties(run.getInfo());
        String trace = properties.get(RunInfos.TRACE);
        if (trace == null) {
            if (run.getLaunches() == 0) {
                return Optional.of("it has no record of launches");
            }
            // A trace says what it missed only as it ends.
            return run.getEnding() == Ending.COMPLETED ? Optional.empty() : Optional.of("it did not reach its end");
        }
        if (!trace.equals(RunInfos.TRACE_ON)) {
            return Optional.of("it was not traced: " + trace);
        }
        if (!properties.getOrDefault(RunInfos.TRACE_DROPPED, "0").equals("0")) {
            return Optional.of("trace records were dropped");
        }
        return properties.getOrDefault(RunInfos.TRACE_UNPLACED, "0").equals("0")
                ? Optional.empty()
                : Optional.of("some launches belong to no test");
    }

    private static Map<String, String> properties(RunInfo info) {
        return requireNonNullElse(info.getProperties(), Map.of());
    }
}

package io.clpulse.cli.summary;

import io.clpulse.schemas.avro.RunSummary;
import java.util.Map;
import java.util.Optional;

/** Tells a run that launched nothing from one whose launches could not be seen. */
final class Tracing {
    private Tracing() {}

    /** Present when the run has no launches because it was not traced. */
    static Optional<String> whyNot(RunSummary run) {
        Map<String, String> properties = run.getInfo().getProperties();
        return Optional.ofNullable(properties == null ? null : properties.get("trace"))
                .filter(trace -> !trace.equals("on") && run.getLaunches() == 0);
    }
}

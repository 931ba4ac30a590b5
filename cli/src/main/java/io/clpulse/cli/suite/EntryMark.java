package io.clpulse.cli.suite;

import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.util.Arrays;
import java.util.Optional;

/** An entry was chosen, or a round of it began or ended. A journal holds it as a notice, so that it keeps its place among the results. */
enum EntryMark {
    PLANNED,
    STARTED,
    FINISHED;

    private static final String LOCATION = "(journal)";

    Notice of(String entry) {
        return new Notice(Severity.INFO, name(), entry, LOCATION);
    }

    static Optional<EntryMark> in(Object payload) {
        return payload instanceof Notice notice && LOCATION.equals(notice.getLocation())
                ? Arrays.stream(values())
                        .filter(mark -> mark.name().equals(notice.getMessage()))
                        .findFirst()
                : Optional.empty();
    }
}

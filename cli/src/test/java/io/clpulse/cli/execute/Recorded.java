package io.clpulse.cli.execute;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import io.clpulse.ingest.read.RecordedEvents;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a command wrote with {@code --out}. */
record Recorded(List<Object> payloads) {
    static Recorded in(Path file) throws IOException {
        List<Object> payloads = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            RecordedEvents events = new RecordedEvents(in);
            for (Event event = events.next(); event != null; event = events.next()) {
                payloads.add(event.getPayload());
            }
        }
        return new Recorded(payloads);
    }

    <T> Stream<T> all(Class<T> kind) {
        return payloads.stream().filter(kind::isInstance).map(kind::cast);
    }

    /** Of each test and test@subtest, in order and with spaces between. */
    Map<String, String> statuses() {
        return all(Verdict.class)
                .collect(groupingBy(
                        verdict -> verdict.getTest() + (verdict.getSubtest() == null ? "" : "@" + verdict.getSubtest()),
                        mapping(verdict -> Names.of(verdict.getStatus()), joining(" "))));
    }
}

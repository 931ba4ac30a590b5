package io.clpulse.storage.trace;

import static io.clpulse.storage.Records.event;
import static io.clpulse.storage.Records.launch;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.Topic;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import io.clpulse.storage.Records;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceWriterTest {
    // As a double in microseconds, such a stamp would lose its nanoseconds.
    private static final long EPOCH_NS = 1_700_000_000_000_000_001L;

    @TempDir
    private Path directory;

    @Test
    void aLaunchIsSplitIntoItsPhasesUnderItsTest() throws IOException {
        JsonNode events = trace(launch(EPOCH_NS), verdict("saxpy", 9000L));

        assertThat(slices(events, TraceGroup.QUEUED)).containsExactly("axpy 0.0+0.01 lane 0");
        assertThat(slices(events, TraceGroup.SUBMITTED)).containsExactly("axpy 0.01+0.01 lane 0");
        assertThat(slices(events, TraceGroup.RUNNING)).containsExactly("axpy 0.02+0.05 lane 0");
        assertThat(slices(events, TraceGroup.TEST_ON_DEVICE)).containsExactly("saxpy 0.0+0.07 lane 0");
        assertThat(events.findValuesAsText("status")).containsExactly("fail", "fail");
    }

    @Test
    void launchesThatOverlapGetLanesOfTheirOwn() throws IOException {
        JsonNode events = trace(launch(1020), launch(1050), launch(1070));

        assertThat(slices(events, TraceGroup.RUNNING))
                .containsExactly("axpy 0.02+0.05 lane 0", "axpy 0.05+0.05 lane 1", "axpy 0.07+0.05 lane 0");
    }

    @Test
    void whatHasNoStampsIsLaidEndToEndAndNamesStayText() throws IOException {
        Launch reported = Payloads.launch(null, null, 1, "read_buffer");
        reported.setReportedNs(2000L);
        JsonNode events = trace(reported, reported, verdict("a\"},", 1000L), verdict("b", null), verdict("c", 500L));

        assertThat(slices(events, TraceGroup.UNSTAMPED))
                .containsExactly("read_buffer 0.0+2.0 lane 0", "read_buffer 2.0+2.0 lane 0");
        assertThat(slices(events, TraceGroup.TEST))
                .containsExactly("a\"}, 0.0+1.0 lane 0", "b 1.0+0.0 lane 0", "c 1.0+0.5 lane 0");
    }

    private JsonNode trace(Object... payloads) throws IOException {
        Archive archive = Archive.open(directory);
        Records.store(archive, Topic.EVENTS, event("other", 0, launch(100)));
        Records.store(
                archive,
                Topic.EVENTS,
                IntStream.range(0, payloads.length)
                        .mapToObj(seq -> event("r", seq, payloads[seq]))
                        .toArray(byte[][]::new));
        StringWriter text = new StringWriter();
        try (Database database = archive.openDatabase()) {
            TraceWriter.write(database, "r", text);
        }
        return new ObjectMapper().readTree(text.toString()).get("traceEvents");
    }

    private static Verdict verdict(String test, Long durationNs) {
        Verdict verdict = Payloads.verdict(test, null, 1, Status.FAIL);
        verdict.setDurationNs(durationNs);
        return verdict;
    }

    private static List<String> slices(JsonNode events, TraceGroup track) {
        return events.valueStream()
                .filter(event ->
                        event.get("ph").asText().equals("X") && event.get("pid").asInt() == track.processId())
                .map(event -> "%s %s+%s lane %d"
                        .formatted(
                                event.get("name").asText(),
                                event.get("ts").asDouble(),
                                event.get("dur").asDouble(),
                                event.get("tid").asLong() % 1000))
                .toList();
    }
}

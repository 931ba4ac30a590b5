package io.clpulse.cli.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.executor.source.Plan;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.CollectingSink;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.ApiError;
import io.clpulse.schemas.avro.EvidenceChunk;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.specific.SpecificRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlierResultsTest {
    @TempDir
    Path folder;

    @Test
    void onlyTheTestsThatEndedAreDoneInAProgramThatWasInterrupted() throws IOException {
        EarlierResults earlier = after(
                1,
                0,
                EntryMark.STARTED.of("A"),
                verdict("A@passed", Status.PASS),
                verdict("A@failed", Status.FAIL),
                verdict("A@running", Status.INCOMPLETE),
                verdict("A@later", Status.NOT_RUN));

        assertThat(earlier.doneTests()).containsExactlyInAnyOrder("A@passed", "A@failed");
        assertThat(earlier.doneEntries()).isEmpty();
    }

    @Test
    void aFailureStillGetsTheRetryThatTheInterruptionKeptFromIt() throws IOException {
        EarlierResults earlier = after(1, 1, EntryMark.STARTED.of("A"), verdict("A@failed", Status.FAIL));
        Verdict next = verdict("A@failed", Status.PASS);

        earlier.placeAfter(next);

        assertThat(earlier.doneTests()).isEmpty();
        assertThat(next).extracting(Verdict::getIteration, Verdict::getRetry).containsExactly(2, true);
    }

    @Test
    void theRepeatsLeftAreThoseOfTheEntryThatHasHadFewest() throws IOException {
        EarlierResults earlier = after(
                5,
                0,
                EntryMark.PLANNED.of("A"),
                EntryMark.PLANNED.of("B"),
                EntryMark.FINISHED.of("A"),
                EntryMark.FINISHED.of("B"),
                EntryMark.FINISHED.of("A"));

        assertThat(earlier.repeatsLeft()).isEqualTo(4);
        assertThat(earlier.doneEntries()).isEmpty();
    }

    @Test
    void theEvidenceOfEndedTestsIsKeptAndLaterEvidenceIsNumberedAfterIt() throws IOException {
        EvidenceChunk chunk = new EvidenceChunk("0".repeat(64), 1L, 0L, null, false, true);
        EarlierResults earlier = after(
                1,
                1,
                chunk,
                Payloads.build("A@failed", null, 1, "id", ProgramForm.SOURCE, "clBuildProgram"),
                verdict("A@failed", Status.FAIL),
                Payloads.build("A@running", null, 1, "id", ProgramForm.SOURCE, "clBuildProgram"));
        CollectingSink run = new CollectingSink();
        ApiError next = Payloads.apiError("A@failed", null, 1, "clFinish", -5, 1);

        earlier.replay(run);
        earlier.placeAfter(next);

        assertThat(run.all(EvidenceChunk.class)).containsExactly(chunk);
        assertThat(run.all(ProgramBuild.class))
                .extracting(ProgramBuild::getTest)
                .containsExactly("A@failed");
        assertThat(next.getIteration()).isEqualTo(2);
    }

    /** What a command that is being cancelled leaves of these. */
    private EarlierResults after(int repeat, int retries, SpecificRecord... payloads) throws IOException {
        JournalIdentity identity = new JournalIdentity(
                new Plan("suite", List.of(), List.of()),
                new RunInfo(),
                List.of(new RunInfo()),
                repeat,
                Expectations.NONE);
        try (Journal journal = Journal.begin(folder, identity)) {
            DeviceJournal device = new DeviceJournal(journal, 0, repeat, retries);
            device.open(() -> true);
            List.of(payloads).forEach(device::add);
            device.close();
        }
        try (Journal journal = Journal.resume(folder, identity)) {
            return new DeviceJournal(journal, 0, repeat, retries).earlier();
        }
    }

    private static Verdict verdict(String test, Status status) {
        return Payloads.verdict(test, null, 1, status);
    }
}

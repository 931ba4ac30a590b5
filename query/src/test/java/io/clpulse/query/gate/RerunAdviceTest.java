package io.clpulse.query.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.processors.history.Reruns;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.processors.run.RunAggregate;
import io.clpulse.processors.run.SummaryParts;
import io.clpulse.query.questions.ArchiveFixture;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Event;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.RunStarted;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Summary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RerunAdviceTest extends ArchiveFixture {
    @Test
    void aRenamedDeviceHasTheFlakesOfItsLane() {
        archive.history(Map.of("steady", "PPPPPPPP", "flaky", "PFPPFPPP"));
        LabelRules aliased = new LabelRules(Set.of("main"), Map.of("renamed", "gpu"));

        assertThat(new RerunAdvice(archive.database(), aliased)
                        .of(failedOn("renamed"))
                        .flakes())
                .containsOnlyKeys("flaky");
        assertThat(new RerunAdvice(archive.database(), LabelRules.DEFAULT).of(failedOn("renamed")))
                .isEqualTo(Reruns.NONE);
    }

    private static List<Summary> failedOn(String device) {
        RunAggregate run = RunAggregate.detailed();
        for (Object payload : List.of(
                new RunStarted(RunInfo.newBuilder()
                        .setSuite("suite")
                        .setDevice(device)
                        .setBase("r8")
                        .build()),
                Payloads.verdict("steady", null, 1, Status.PASS),
                Payloads.verdict("flaky", null, 1, Status.FAIL))) {
            run.add(new Event("open", run.lastSeq() + 1, Instant.EPOCH, payload));
        }
        return SummaryParts.snapshot("open", run);
    }
}

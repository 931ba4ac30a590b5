package io.clpulse.ingest.delivery;

import io.clpulse.schemas.avro.Finding;
import io.clpulse.schemas.avro.RunJudged;
import java.util.List;

/**
 * What the pipeline made of a run.
 *
 * @param regressions the number of things that are new and bad in it
 * @param findings a line for each thing that is new
 */
public record Receipt(int regressions, List<String> findings) {
    public Receipt {
        findings = List.copyOf(findings);
    }

    public static Receipt of(RunJudged judged) {
        return new Receipt(
                judged.getRegressions(),
                judged.getFindings().stream().map(Finding::getTitle).toList());
    }
}

package io.clpulse.query.gate;

import io.clpulse.processors.history.Reruns;
import io.clpulse.processors.run.LabelRules;
import io.clpulse.query.history.Histories;
import io.clpulse.schemas.avro.RunSummary;
import io.clpulse.schemas.avro.Summary;
import io.clpulse.storage.Database;
import java.util.List;

/** Tells an open run what to execute again, in the lane and on the branch that the pipeline will give it. */
public final class RerunAdvice {
    private final Histories histories;
    private final LabelRules rules;

    public RerunAdvice(Database database, LabelRules rules) {
        this.histories = new Histories(database);
        this.rules = rules;
    }

    /** Takes the parts of the summary that the run would have if it completed now, and changes their labels. */
    public Reruns of(List<Summary> parts) {
        for (Summary part : parts) {
            if (part.getPayload() instanceof RunSummary run) {
                run.setInfo(rules.apply(run.getInfo()));
            }
        }
        return histories.reruns(parts);
    }
}

package io.clpulse.executor.plan;

import io.clpulse.executor.run.RunTarget;
import io.clpulse.schemas.RunSink;
import java.util.List;

/** An open run of a plan, which applies the expectations. It hears when each entry has started and finished. */
public interface PlanTarget extends RunTarget, RunSink {
    /** The entries that each repeat will run, said once before any starts. */
    default void planned(List<String> entries) {}
}

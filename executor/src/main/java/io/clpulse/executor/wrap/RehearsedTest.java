package io.clpulse.executor.wrap;

import io.clpulse.executor.rerun.Rehearsal;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Launch;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Verdict;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Takes the place of the run in a rehearsal, and keeps only what became of one test. */
final class RehearsedTest implements RunSink {
    private final Set<String> kernels = new HashSet<>();
    private String test = "";
    private String entry = "";
    private @Nullable Status worst;
    private long launches;
    private long placed;
    private long first;
    private long end;

    /** Forgets the last process. The names are whole. */
    void await(String wanted, String ofEntry) {
        test = wanted;
        entry = ofEntry;
        worst = null;
        kernels.clear();
        launches = 0;
        placed = 0;
        first = 0;
        end = 0;
    }

    @Override
    public void describe(RunInfo facts) {}

    @Override
    public void emit(SpecificRecord payload) {
        if (payload instanceof Verdict verdict && verdict.getTest().equals(test)) {
            worst = worst == null ? verdict.getStatus() : Statuses.worse(worst, verdict.getStatus());
            if (kernels.isEmpty()) {
                first = launches;
                end = launches;
            }
        } else if (payload instanceof Launch launch && launch.getKernel() != null) {
            launches++;
            placed += launch.getTest() == null ? 0 : 1;
            if (test.equals(launch.getTest())) {
                first = kernels.isEmpty() ? launches - 1 : first;
                end = launches;
                kernels.add(launch.getKernel());
            }
        }
    }

    Rehearsal.Take take(Exit exit, boolean amongOthers) {
        Rehearsal.OwnLaunches own =
                amongOthers && placed > 0 ? new Rehearsal.OwnLaunches(first, end, Set.copyOf(kernels)) : null;
        if (worst != null) {
            return new Rehearsal.Take(worst, own);
        }
        if (exit instanceof Exit.Cancelled) {
            return new Rehearsal.Take(Status.INCOMPLETE, own);
        }
        // An entry that fails nowhere outside its tests gets no verdict of its own.
        return new Rehearsal.Take(test.equals(entry) ? Status.PASS : Status.NOT_RUN, own);
    }
}

package io.clpulse.executor.rerun;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Looks into a run's failures before it ends. It gives no verdict. */
public interface Inquest {
    Inquest NONE = new Inquest() {
        @Override
        public List<String> choose() {
            return List.of();
        }

        @Override
        public void hold(Function<String, Optional<Rehearsal>> rehearsals) {}
    };

    /** The tests that it will look into. Called once, after the last verdict. */
    List<String> choose();

    /** Called if it chose any, while nothing else runs. A test that cannot be run again has no rehearsal. */
    void hold(Function<String, Optional<Rehearsal>> rehearsals);
}

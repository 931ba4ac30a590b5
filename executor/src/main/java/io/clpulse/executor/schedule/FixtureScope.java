package io.clpulse.executor.schedule;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Sets up again what some works require after their run's rounds have ended, and cleans up after them. */
record FixtureScope(Precedence precedence, Job job, BooleanSupplier cancelled) {
    void around(Set<Work> works, Runnable body) {
        Set<Work> needed = precedence.withFixtures(works);
        Set<Work> setUps = new HashSet<>();
        needed.forEach(work -> setUps.addAll(precedence.setUpsOf(work)));
        List<Work> fixtures = precedence.inOrder(needed.stream()
                .filter(work -> setUps.contains(work) || !works.contains(work))
                .toList());

        fixtures.stream().filter(setUps::contains).forEach(this::runRound);
        body.run();
        fixtures.stream().filter(work -> !setUps.contains(work)).forEach(this::runRound);
    }

    private void runRound(Work work) {
        work.begin().runAlone(job, cancelled);
    }
}

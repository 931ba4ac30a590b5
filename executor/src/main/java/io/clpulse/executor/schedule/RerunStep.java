package io.clpulse.executor.schedule;

import io.clpulse.executor.rerun.RerunQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The gate's reruns of one run, inside the fixtures that their works require. */
record RerunStep(Agenda agenda, RerunQueue queue, Job job, BooleanSupplier cancelled) {
    void run() {
        Map<Work, List<String>> owed = new LinkedHashMap<>();
        queue.tests()
                .forEach(test -> owed.computeIfAbsent(ownerOf(test), key -> new ArrayList<>())
                        .add(test));
        Map<String, Work> owners = new HashMap<>();
        owed.forEach((work, tests) -> tests.forEach(test -> owners.put(test, work)));
        new FixtureScope(agenda.precedence(), job, cancelled).around(owed.keySet(), () -> takeTurns(owed, owners));
    }

    private void takeTurns(Map<Work, List<String>> owed, Map<String, Work> owners) {
        Set<Work> whole = new HashSet<>(owed.keySet());
        whole.removeIf(work -> work.selects(job, owed.getOrDefault(work, List.of())));
        queue.restartClock();
        while (!cancelled.getAsBoolean()) {
            Optional<RerunQueue.Turn> turn = queue.next((first, other) ->
                    whole.contains(owners.get(first)) && ownerOf(first).equals(owners.get(other)));
            if (turn.isEmpty()) {
                break;
            }
            List<String> tests = turn.get().tests();
            RoundResult result =
                    ownerOf(tests.get(0)).again(job, tests, turn.get().retried());
            queue.settle(turn.get(), result.passed(), result.failed());
        }
    }

    private Work ownerOf(String test) {
        return agenda.workload()
                .ownerOf(test)
                .orElseThrow(() -> new IllegalArgumentException("cannot rerun " + test + ": the run has no such test"));
    }
}

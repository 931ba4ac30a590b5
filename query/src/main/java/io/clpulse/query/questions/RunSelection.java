package io.clpulse.query.questions;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.schemas.problem.InputException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out which runs a word on one side of a diff stands for. */
final class RunSelection {
    private static final int SHORTEST_PREFIX = 4;
    private static final Map<String, Function<Run, @Nullable Object>> LABELS = new LinkedHashMap<>();

    static {
        LABELS.put("revision", Run::revision);
        LABELS.put("device", Run::device);
        LABELS.put("job", Run::job);
        LABELS.put("position", Run::position);
        LABELS.put("branch", Run::branch);
        LABELS.put("source", Run::source);
    }

    private final List<Run> runs;

    RunSelection(List<Run> runs) {
        this.runs = runs;
    }

    /** Takes latest, a run id or part of one, or a label's value, with or without the label's name and a colon. */
    List<Run> select(String word) {
        if (word.equals("latest")) {
            return List.of(runs.get(runs.size() - 1));
        }
        String[] parts = word.split(":", 2);
        List<Run> selected;
        if (parts.length == 2 && LABELS.containsKey(parts[0])) {
            selected = labelled(parts[0], parts[1]);
        } else if (parts.length == 2 && parts[0].equals("run")) {
            selected = Runs.withId(parts[1], runs).stream().toList();
        } else {
            selected = guess(word);
        }
        if (selected.isEmpty()) {
            throw new InputException(word
                    + " is no run, revision, device, job, position or branch in the archive; clpulse runs lists them");
        }
        return selected;
    }

    /** For each lane among these runs, the latest build in its history before them. */
    List<Run> before(List<Run> later) {
        List<Run> selected = later.stream().collect(groupingBy(Run::lane)).values().stream()
                .map(lane -> Collections.min(lane, LaneWindow.ORDER))
                .flatMap(first -> latestBuilds(LaneWindow.before(
                                        first,
                                        runs.stream()
                                                .filter(run -> run.lane().equals(first.lane()))
                                                .toList())
                                .runs())
                        .stream())
                .toList();
        if (selected.isEmpty()) {
            throw new InputException("no earlier run has the same suite and device; name both sides of the diff");
        }
        return selected;
    }

    private List<Run> guess(String word) {
        for (String label : LABELS.keySet()) {
            List<Run> selected = labelled(label, word);
            if (!selected.isEmpty()) {
                return selected;
            }
        }
        if (word.length() < SHORTEST_PREFIX) {
            return List.of();
        }
        return Runs.withId(word, runs).map(List::of).orElseGet(() -> withRevisionPrefix(word));
    }

    private List<Run> withRevisionPrefix(String prefix) {
        List<String> revisions = runs.stream()
                .map(Run::revision)
                .filter(revision -> revision != null && revision.startsWith(prefix))
                .distinct()
                .toList();
        if (revisions.size() > 1) {
            throw new InputException(prefix + " starts " + revisions.size() + " revisions; give more of it");
        }
        return revisions.isEmpty() ? List.of() : labelled("revision", revisions.get(0));
    }

    private List<Run> labelled(String label, String value) {
        Function<Run, @Nullable Object> field = Objects.requireNonNull(LABELS.get(label));
        List<Run> matches = runs.stream()
                .filter(run -> value.equals(Objects.toString(field.apply(run), null)))
                .toList();
        if (label.equals("device") && matches.stream().anyMatch(Run::isHistory)) {
            return latestBuilds(matches.stream().filter(Run::isHistory).toList());
        }
        return List.of("revision", "job", "position").contains(label) ? matches : latestBuilds(matches);
    }

    /** Each lane's last run, and the other shards and reruns of its job or build. */
    private static List<Run> latestBuilds(List<Run> runs) {
        return runs.stream().collect(groupingBy(Run::lane)).values().stream()
                .flatMap(lane -> {
                    Run last = Collections.max(lane, LaneWindow.ORDER);
                    return lane.stream().filter(run -> run.equals(last) || belongTogether(run, last));
                })
                .toList();
    }

    private static boolean belongTogether(Run one, Run other) {
        boolean unlabelled = one.revision() == null
                && one.position() == null
                && other.revision() == null
                && other.position() == null;
        return one.testsSameBuildAs(other)
                || (unlabelled && one.job() != null && one.job().equals(other.job()));
    }
}

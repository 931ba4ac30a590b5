package io.clpulse.processors.history;

import static java.util.stream.Collectors.groupingBy;

import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.RunInfo;
import io.clpulse.schemas.problem.InputException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out which runs a word stands for, as a side of a diff or as the base of a change. */
public final class RunNames {
    /** A shorter word never stands for a part of an id or a revision. */
    public static final int SHORTEST_PREFIX = 4;

    private final List<LaneRun> runs;

    /** In the order in which a bare word is tried. */
    private enum Label {
        REVISION,
        DEVICE,
        JOB,
        POSITION,
        BRANCH,
        SOURCE;

        @Nullable
        Object of(LaneRun run) {
            RunInfo info = run.info();
            return switch (this) {
                case REVISION -> info.getRevision();
                case DEVICE -> run.lane().device();
                case JOB -> info.getJob();
                case POSITION -> info.getPosition();
                case BRANCH -> info.getBranch();
                case SOURCE -> info.getSource();
            };
        }
    }

    /** Among these runs, of any lanes. The last of them is the one called latest. */
    public RunNames(List<LaneRun> runs) {
        this.runs = runs;
    }

    /**
     * Takes latest, a run id or part of one, or a label's value, with or without the label's name and a colon. Gives
     * none for a word that names nothing, and throws an InputException for one that is ambiguous.
     */
    public List<LaneRun> select(String word) {
        if (word.equals("latest")) {
            return runs.subList(Math.max(0, runs.size() - 1), runs.size());
        }
        String[] parts = word.split(":", 2);
        if (parts.length == 2 && parts[0].equals("run")) {
            return withId(parts[1]).stream().toList();
        }
        return Arrays.stream(Label.values())
                .filter(label -> parts.length == 2 && Names.of(label).equals(parts[0]))
                .findAny()
                .map(label -> labelled(label, parts[1]))
                .orElseGet(() -> guess(word));
    }

    /** Takes an id, or the start or the end of one. Throws an InputException if that fits several. */
    public Optional<LaneRun> withId(String reference) {
        List<LaneRun> matches = runs.stream()
                .filter(run -> run.runId().startsWith(reference) || run.runId().endsWith(reference))
                .toList();
        if (matches.size() > 1) {
            throw new InputException(reference + " fits the ids of " + matches.size() + " runs; give more of the id");
        }
        return matches.stream().findAny();
    }

    private List<LaneRun> guess(String word) {
        for (Label label : Label.values()) {
            List<LaneRun> selected = labelled(label, word);
            if (!selected.isEmpty()) {
                return selected;
            }
        }
        if (word.length() < SHORTEST_PREFIX) {
            return List.of();
        }
        return withId(word).map(List::of).orElseGet(() -> withRevisionPrefix(word));
    }

    /** Throws an InputException if several revisions start so. */
    public List<LaneRun> withRevisionPrefix(String prefix) {
        List<String> revisions = runs.stream()
                .map(LaneRun::revision)
                .filter(revision -> revision != null && revision.startsWith(prefix))
                .distinct()
                .toList();
        if (revisions.size() > 1) {
            throw new InputException(prefix + " starts " + revisions.size() + " revisions; give more of it");
        }
        return revisions.isEmpty() ? List.of() : labelled(Label.REVISION, revisions.get(0));
    }

    private List<LaneRun> labelled(Label label, String value) {
        List<LaneRun> matches = runs.stream()
                .filter(run -> value.equals(Objects.toString(label.of(run), null)))
                .toList();
        List<LaneRun> history = matches.stream().filter(LaneRun::isHistory).toList();
        return switch (label) {
            case REVISION, JOB -> matches;
            // Changes carry positions too, which are not the build at that place.
            case POSITION -> history.isEmpty() ? matches : history;
            case DEVICE -> latestBuilds(history.isEmpty() ? matches : history);
            case BRANCH, SOURCE -> latestBuilds(matches);
        };
    }

    private static List<LaneRun> latestBuilds(List<LaneRun> runs) {
        return runs.stream().collect(groupingBy(LaneRun::lane)).values().stream()
                .flatMap(lane -> Build.latest(lane).stream())
                .sorted(Comparator.comparing(LaneRun::runId))
                .toList();
    }
}

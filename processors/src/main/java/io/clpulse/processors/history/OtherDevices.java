package io.clpulse.processors.history;

import static java.util.Comparator.comparing;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.avro.RunInfo;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The other lanes of a run's suite. They are looked up only when a judgement needs them. */
final class OtherDevices {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\d]+");

    private final LaneRun run;
    private final Supplier<List<LaneRun>> lookUp;
    private @Nullable List<LaneRun> named;

    /** @param lookUp the latest run on each device of the suite */
    OtherDevices(LaneRun run, Supplier<List<LaneRun>> lookUp) {
        this.run = run;
        this.lookUp = lookUp;
    }

    /** The run's device is unknown, and could be any of those that the suite has names for. */
    boolean leaveItsDeviceInDoubt() {
        return run.lane().device().equals(Lane.UNKNOWN) && !named().isEmpty();
    }

    /** A device that looks like this run's under the name that another driver gave it. */
    Optional<String> formerName() {
        if (run.lane().device().equals(Lane.UNKNOWN)) {
            return Optional.empty();
        }
        return named().stream()
                .filter(other ->
                        mayBeUpgraded(other.info()) && (isAlike(other.lane().device()) || sharesMachine(other.info())))
                .max(comparing(LaneRun::startedAt))
                .map(other -> other.lane().device());
    }

    /** The latest run of the same program on a named device, of those that were seen to use it. */
    Optional<LaneRun> latestUsingOne() {
        return named().stream()
                .filter(other -> (other.launched() || SetupChange.askedItsDriver(other))
                        && other.hasArguments(run.info().getArguments()))
                .filter(other -> !run.lane().suite().equals(Lane.UNKNOWN)
                        || Objects.equals(other.info().getSource(), run.info().getSource()))
                .max(comparing(LaneRun::startedAt));
    }

    private List<LaneRun> named() {
        if (named == null) {
            List<String> own = List.of(Lane.UNKNOWN, run.lane().device());
            named = lookUp.get().stream()
                    .filter(other -> !own.contains(other.lane().device()))
                    .toList();
        }
        return named;
    }

    private boolean mayBeUpgraded(RunInfo other) {
        return other.getDriverVersion() == null
                || !other.getDriverVersion().equals(run.info().getDriverVersion());
    }

    private boolean sharesMachine(RunInfo other) {
        return other.getHost() != null
                && other.getPlatform() != null
                && other.getHost().equals(run.info().getHost())
                && other.getPlatform().equals(run.info().getPlatform());
    }

    /** Drivers put their own words before the hardware's name, so the names end alike and share most words. */
    private boolean isAlike(String device) {
        List<String> theirs = words(device);
        List<String> own = words(run.lane().device());
        return !theirs.isEmpty()
                && !own.isEmpty()
                && theirs.get(theirs.size() - 1).equals(own.get(own.size() - 1))
                && 2 * own.stream().filter(theirs::contains).count() >= Math.max(own.size(), theirs.size());
    }

    private static List<String> words(String name) {
        return WORD.matcher(name.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}

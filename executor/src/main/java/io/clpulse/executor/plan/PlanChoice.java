package io.clpulse.executor.plan;

import io.clpulse.executor.run.Shard;
import io.clpulse.executor.schedule.Job;
import io.clpulse.executor.schedule.Work;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Ordering;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.wrap.EntryWork;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.avro.Notice;
import io.clpulse.schemas.avro.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Applies a filter and a shard to whole names. A test's shard follows from its entry's place in the plan and its own
 * in that entry's listing, so nothing that one machine finds moves the tests of another entry.
 */
final class PlanChoice {
    /** A plan with more programs than this is dealt evenly enough without listing each. */
    private static final int MOST_PROGRAMS_DIVIDED = 200;

    private final List<PlanEntry> entries;
    private final @Nullable Pattern filter;
    private final @Nullable Shard shard;
    private final boolean fewPrograms;

    /** An entry that is chosen, with the tests of it that are, or null for all. */
    record Part(Work work, @Nullable List<String> tests) {}

    PlanChoice(Plan plan, @Nullable Pattern filter, @Nullable Shard shard) {
        this.entries = plan.entries();
        this.filter = filter;
        this.shard = shard == null || shard.count() == 1 ? null : shard;
        this.fewPrograms = entries.stream().filter(PlanChoice::isDivisible).count() <= MOST_PROGRAMS_DIVIDED;
    }

    /** Takes the work of the entry at this place. What cannot be known is said in notices. */
    Optional<Part> of(int place, Work work, Job job, Consumer<Notice> notices) {
        boolean divided = shard != null && fewPrograms && isDivisible(entries.get(place));
        if (!(divided || isInShard(place)) || !mayMatch(work.name())) {
            return Optional.empty();
        }
        if (work instanceof EntryWork command && (divided || !takesAll(work.name()))) {
            Optional<List<String>> tests = command.tests(job);
            if (tests.isPresent()) {
                return some(place, work, tests.get(), divided);
            }
            if (command.failedToList()) {
                doubt(place, work.name()).ifPresent(notices);
            }
        }
        return isInShard(place) && isNamed(work) ? Optional.of(new Part(work, null)) : Optional.empty();
    }

    private Optional<Part> some(int place, Work work, List<String> tests, boolean divided) {
        boolean all = takesAll(work.name());
        List<String> chosen = new ArrayList<>();
        int matching = 0;
        for (String test : tests) {
            if ((all || matches(test)) && (!divided || isInShard(place + matching++))) {
                chosen.add(test);
            }
        }
        return chosen.isEmpty()
                ? Optional.empty()
                : Optional.of(new Part(work, chosen.size() == tests.size() ? null : chosen));
    }

    /** Another machine may list the entry, and then leaves some of its tests to this shard. */
    private Optional<Notice> doubt(int place, String entry) {
        if (!matches(entry) && !isSpeltOut(entry)) {
            return Optional.of(Payloads.notice(
                    Severity.WARNING, entry + " is left out: its tests cannot be listed for the filter"));
        }
        return isInShard(place)
                ? Optional.empty()
                : Optional.of(Payloads.notice(
                        Severity.INCOMPLETE, entry + " cannot be listed, so this shard may lack some of its tests"));
    }

    private boolean isNamed(Work work) {
        return matches(work.name()) || (work.owns(work.name() + '@') && isSpeltOut(work.name()));
    }

    /** A filter that is plainly after an entry's tests takes all of an entry that cannot list them. */
    private boolean isSpeltOut(String entry) {
        return filter != null
                && Pattern.compile("(?<![\\w ])" + Pattern.quote(entry + '@'))
                        .matcher(filter.pattern().replace("\\", ""))
                        .find();
    }

    /** A look-ahead that lets the entry's name through may still be meant to stop some of its tests. */
    private boolean takesAll(String entry) {
        return filter == null || (matches(entry) && !filter.pattern().contains("(?!"));
    }

    private boolean mayMatch(String entry) {
        if (filter == null || matches(entry)) {
            return true;
        }
        Matcher matcher = filter.matcher(entry + '@');
        return matcher.find() || matcher.hitEnd();
    }

    private boolean matches(String name) {
        return filter == null || filter.matcher(name).find();
    }

    private boolean isInShard(int position) {
        return shard == null || shard.takes(position);
    }

    /** What an entry lists may depend on what those before it have left behind, and so on the machine. */
    private static boolean isDivisible(PlanEntry entry) {
        return entry instanceof CommandEntry command
                && command.reading() == CommandEntry.Reading.HARNESS
                && command.ordering().after().isEmpty()
                && command.ordering().fixtures().equals(Ordering.Fixtures.NONE);
    }
}

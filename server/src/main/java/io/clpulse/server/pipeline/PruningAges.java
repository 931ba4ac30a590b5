package io.clpulse.server.pipeline;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.history.Branches;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.storage.Retention;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** For how many days a server keeps each thing that it prunes. */
public record PruningAges(Map<String, Integer> daysByTable) {
    private static final Pattern RULE = Pattern.compile("(?:([^=]+)=)?(\\d{1,5})d");

    public PruningAges {
        daysByTable = Map.copyOf(daysByTable);
        daysByTable.keySet().forEach(Retention::requirePrunable);
    }

    /** Rules such as verdicts=365d. An age alone is that of launches and evidence, unless they have their own. */
    public static PruningAges parse(List<String> rules) {
        Map<String, Integer> days = new HashMap<>();
        for (String rule : rules) {
            Matcher parts = RULE.matcher(rule.strip());
            if (!parts.matches()) {
                throw new InputException(
                        "--prune-after takes an age such as 90d, or one for a table such as verdicts=365d, not '%s'."
                                .formatted(rule));
            }
            String table = parts.group(1) == null ? "" : parts.group(1);
            if (days.put(table, Integer.parseInt(parts.group(2))) != null) {
                throw new InputException(
                        "--prune-after gives a second age for the same thing in '%s'.".formatted(rule));
            }
        }
        Integer plain = days.remove("");
        if (plain != null) {
            Retention.DEFAULT_TABLES.forEach(table -> days.putIfAbsent(table, plain));
        }
        return new PruningAges(days);
    }

    /** What is too old on this day. */
    List<Retention> on(LocalDate today) {
        return daysByTable.keySet().stream()
                .collect(groupingBy(daysByTable::get, TreeMap::new, toSet()))
                .entrySet()
                .stream()
                .map(age -> new Retention(age.getValue(), today.minusDays(age.getKey()), Branches::isChange))
                .toList();
    }
}

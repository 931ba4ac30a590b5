package io.clpulse.cli.config;

import io.clpulse.processors.run.LabelRules;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the config file's main_branches and device_aliases. */
final class LabelSections {
    private LabelSections() {}

    static LabelRules read(Map<String, Setting> sections) {
        Setting branches = sections.get("main_branches");
        Setting aliases = sections.get("device_aliases");
        return new LabelRules(
                branches == null ? LabelRules.DEFAULT.mainBranches() : branches(branches),
                aliases == null ? Map.of() : aliases(aliases));
    }

    private static Set<String> branches(Setting list) {
        if (list.items().isEmpty()) {
            throw list.refused("main_branches is empty; name a branch, or leave the key out");
        }
        return list.items().stream().map(LabelSections::branch).collect(Collectors.toSet());
    }

    /** Git allows none of these in a name, so such a one is a pattern or a list, and would match no run. */
    private static String branch(Setting item) {
        if (!item.text().matches("[^\\s*?\\[^~:\\\\]+")) {
            throw item.refused("main_branches takes whole names of branches, as in [main, develop], and no patterns");
        }
        return item.text();
    }

    private static Map<String, String> aliases(Setting section) {
        Map<String, Setting> entries = section.namedEntries();
        Map<String, String> aliases = new HashMap<>();
        for (Setting entry : entries.values()) {
            if (entry.text().isBlank()) {
                throw entry.refused("an alias needs the name of the lane's device");
            }
            Setting next = entries.get(entry.text());
            if (next != null) {
                throw entry.refused("this alias leads to a name that line %d replaces; give the lane's own name"
                        .formatted(next.line()));
            }
            aliases.put(entry.name(), entry.text());
        }
        return aliases;
    }
}

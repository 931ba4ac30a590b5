package io.clpulse.cli.config;

import static java.util.stream.Collectors.toSet;

import io.clpulse.processors.links.LinkTemplates;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the config file's links to other sites. */
final class LinkSection {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{[^}]*}?");
    /** No placeholder lies in the host, so a run's labels cannot choose the site. */
    private static final Pattern SITE = Pattern.compile("(?i)https?://[^/?#{}\\s]+[/?]\\S*");

    private LinkSection() {}

    static LinkTemplates read(@Nullable Setting section) {
        Map<String, Setting> links = section == null ? Map.of() : section.entries(List.of("commit", "compare", "job"));
        return new LinkTemplates(
                template(links.get("commit"), List.of("{revision}")),
                template(links.get("compare"), List.of("{from}", "{to}")),
                template(links.get("job"), List.of("{job}")));
    }

    private static @Nullable String template(@Nullable Setting setting, List<String> placeholders) {
        if (setting == null) {
            return null;
        }
        String text = setting.text();
        Set<String> found =
                PLACEHOLDER.matcher(text).results().map(MatchResult::group).collect(toSet());
        if (!SITE.matcher(text).matches() || !found.equals(Set.copyOf(placeholders))) {
            throw setting.refused(
                    "%s must be an http:// or https:// URL with %s after its host, and no other placeholder"
                            .formatted(setting.name(), String.join(" and ", placeholders)));
        }
        return text;
    }
}

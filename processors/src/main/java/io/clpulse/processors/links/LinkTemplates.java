package io.clpulse.processors.links;

import org.jspecify.annotations.Nullable;

/**
 * Addresses on other sites, with placeholders that the page fills in. Null for what is not configured.
 *
 * @param commit with {@code {revision}}
 * @param compare with {@code {from}} and {@code {to}}
 * @param job with {@code {job}}
 */
public record LinkTemplates(
        @Nullable String commit,
        @Nullable String compare,
        @Nullable String job) {
    public static final LinkTemplates NONE = new LinkTemplates(null, null, null);
}

package io.clpulse.executor.replay;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where steps are replayed.
 *
 * @param device an index or a part of a name; null for the device that was captured, or for a reference that lacks that
 *     one, its default
 * @param variables added to this process's own; an empty value is set, as empty
 */
public record ReplayTarget(@Nullable String device, Map<String, String> variables) {}

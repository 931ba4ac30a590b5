package io.clpulse.executor.source;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What bears on the reading of a source.
 *
 * @param inherited our own environment
 * @param variables a suite file's changes to it, which come before the source's own
 * @param hasTimeout the user set a limit, which replaces the source's default
 * @param buildConfig CTest's {@code -C}
 */
public record SourceSettings(
        Map<String, String> inherited,
        Variables variables,
        boolean hasTimeout,
        @Nullable String buildConfig) {

    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(inherited);
        variables.applyTo(environment);
        return environment;
    }
}

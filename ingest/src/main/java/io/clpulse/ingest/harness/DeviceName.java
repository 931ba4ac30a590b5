package io.clpulse.ingest.harness;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A device's name, apart from the driver versions that Mesa puts into it, so that an upgrade keeps the lane. */
public record DeviceName(String device, @Nullable String driverVersion) {
    private static final Pattern LAST_BRACKET = Pattern.compile("(.*\\S)\\s*\\(([^()]*)\\)");
    private static final Pattern VERSION = Pattern.compile("\\b(?:DRM|LLVM|Mesa) ?\\d+\\.\\d");

    /** {@code AMD TAHITI (DRM 2.43.0, LLVM 3.7.0)} gives {@code AMD TAHITI} and what the brackets hold. */
    public static DeviceName split(String reported) {
        String name = reported.strip();
        Matcher bracket = LAST_BRACKET.matcher(name);
        if (bracket.matches() && VERSION.matcher(bracket.group(2)).find()) {
            return new DeviceName(bracket.group(1), bracket.group(2).strip());
        }
        return new DeviceName(name, null);
    }
}

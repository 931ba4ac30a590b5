package io.clpulse.ingest.expectations;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** deqp-runner's naming: a subtest follows its test after an @, and commas become hyphens. */
final class MesaNames {
    private static final Pattern DEVICE_TYPE = Pattern.compile("^CL_DEVICE_TYPE_[A-Z]++-\\s*+(?=.)");

    private MesaNames() {}

    /** deqp-runner takes the device type of a CTS list's row for a part of its label. */
    static String withoutDeviceType(String listed) {
        return DEVICE_TYPE.matcher(listed).replaceFirst("");
    }

    static String joined(String test, @Nullable String subtest) {
        return subtest == null ? test : test + '@' + subtest;
    }

    /** The name as a line can hold it: on one line, with no comma and no space at either end. */
    static String listed(String name) {
        return name.replace(',', '-').replace('\n', ' ').replace('\r', ' ').strip();
    }
}

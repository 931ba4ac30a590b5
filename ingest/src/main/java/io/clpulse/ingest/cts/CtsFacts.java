package io.clpulse.ingest.cts;

import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Severity;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What the CTS's programs say about the device and themselves. */
final class CtsFacts {
    private static final Pattern DEVICE = Pattern.compile("Compute Device Name = (.*?), Compute Device Vendor = (.*?)"
            + ", Compute Device Version = (.*?)(?:, CL C Version = .*)?");
    private static final Pattern DRIVER = Pattern.compile("(?:Driver Version: |CL_DRIVER_VERSION == \")([^\"]+)\"?");
    private static final Pattern WIMPY = Pattern.compile("(?i)wimpy mode(?:!| enabled)|CL_WIMPY_MODE");

    private final Results results;

    CtsFacts(Results results) {
        this.results = results;
    }

    /** The binary test_profiling makes the suite cts-profiling; an unknown one makes it cts. */
    static void describeBinary(String path, Results results) {
        String binary = Excerpt.clip(path).strip().replaceFirst("(?s).*[/\\\\]", "");
        String name = binary.replaceFirst("^test_(?:conformance_)?", "").replaceFirst("\\.exe$", "");
        results.facts().harness("cts", name.isEmpty() ? "cts" : "cts-" + name);
    }

    void read(String whole) {
        if (!results.line().terminated()) {
            return;
        }
        String line = StringUtils.left(whole, 1000);
        Matcher device = DEVICE.matcher(line);
        Matcher driver = DRIVER.matcher(line);
        if (device.matches()) {
            results.device(device.group(1));
            results.facts().property("device_vendor", device.group(2));
            results.facts().property("device_version", device.group(3));
        } else if (driver.matches()) {
            results.facts().driverVersion(driver.group(1));
        } else if (line.startsWith("***") && WIMPY.matcher(line).find()) {
            results.facts().property("wimpy", "true");
            results.notice(Severity.INFO, "wimpy mode was on, so only a part of the inputs was tried");
        }
    }
}

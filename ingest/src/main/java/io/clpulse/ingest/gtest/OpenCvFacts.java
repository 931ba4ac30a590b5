package io.clpulse.ingest.gtest;

import io.clpulse.ingest.harness.Facts;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.schemas.avro.Severity;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What OpenCV's test programs say about their build and device, on the console and in reports. */
final class OpenCvFacts {
    private static final Pattern SETTING = Pattern.compile("([A-Za-z][A-Za-z ]{0,40}?) ?= (.+)");
    private static final Pattern PLATFORM_DEVICE = Pattern.compile("(?:CPU|[id]?GPU|ACCELERATOR|unknown): (.+)");
    private static final Pattern REPORTED_PLATFORM = Pattern.compile("\\(Platform=(.{1,200}?)\\)\\(Type=");
    private static final int MOST_DEVICES = 64;

    private enum Block {
        NONE,
        PLATFORMS,
        DEVICE
    }

    private final Results results;
    private final Map<String, String> platformsByDevice = new LinkedHashMap<>();
    private Block block = Block.NONE;
    private String platform = "";
    private boolean seen;

    OpenCvFacts(Results results) {
        this.results = results;
    }

    /** Takes the attributes of a report's root. */
    static void describe(Map<String, String> report, Results results) {
        Facts facts = results.facts();
        facts.suiteVersion(report.get("cv_version"));
        facts.revision(known(report.get("cv_vcs_version")));
        facts.property("build_type", report.get("cv_build_type"));
        facts.property("device_version", report.get("cv_ocl_current_deviceVersion"));
        facts.driverVersion(report.get("cv_ocl_current_driverVersion"));
        String device = report.getOrDefault("cv_ocl_current_deviceName", "");
        results.device(device);
        report.forEach((name, value) -> {
            Matcher listed = REPORTED_PLATFORM.matcher(value);
            if (name.startsWith("cv_ocl_platform_") && value.contains("(Name=" + device + ")") && listed.lookingAt()) {
                facts.platform(listed.group(1));
            }
        });
        if ("disabled".equals(report.get("cv_ocl"))) {
            warnOfNoOpenCl(results);
        }
    }

    /** Whether the program is one of OpenCV's. */
    boolean isSeen() {
        return seen;
    }

    /** Takes a line printed before the tests. */
    void read(String indented) {
        String line = Excerpt.clip(indented.strip());
        String value = line.substring(line.indexOf(':') + 1);
        if (line.startsWith("OpenCV version:")) {
            seen = true;
            results.facts().suiteVersion(value);
        } else if (line.startsWith("OpenCV VCS version:")) {
            results.facts().revision(known(value));
        } else if (seen && line.startsWith("Build type:")) {
            results.facts().property("build_type", value);
        } else if (line.equals("OpenCL is disabled") || line.equals("OpenCL is not available")) {
            warnOfNoOpenCl(results);
        } else if (line.equals("OpenCL Platforms:")) {
            block = Block.PLATFORMS;
        } else if (line.equals("Current OpenCL device:")) {
            block = Block.DEVICE;
        } else if (block == Block.PLATFORMS) {
            readPlatform(line);
        } else if (block == Block.DEVICE) {
            readDevice(line);
        }
    }

    void endPreamble() {
        block = Block.NONE;
    }

    private void readPlatform(String line) {
        Matcher device = PLATFORM_DEVICE.matcher(line);
        if (!device.matches()) {
            platform = line;
        } else if (platformsByDevice.size() < MOST_DEVICES) {
            platformsByDevice.putIfAbsent(device.group(1), platform);
        }
    }

    private void readDevice(String line) {
        Matcher setting = SETTING.matcher(line);
        if (!setting.matches()) {
            return;
        }
        String value = setting.group(2).strip();
        String name = setting.group(1).toLowerCase(Locale.ROOT).replace(' ', '_');
        if (name.equals("name")) {
            results.device(value);
            platformsByDevice.forEach((device, itsPlatform) -> {
                if (device.startsWith(value + " (")) {
                    results.facts().platform(itsPlatform);
                }
            });
        } else if (name.equals("driver_version")) {
            results.facts().driverVersion(value);
        } else if (!name.startsWith("note")) {
            results.facts().property("device_" + name, value);
        }
    }

    private static @Nullable String known(@Nullable String revision) {
        return revision == null || revision.strip().equals("unknown") ? null : revision;
    }

    private static void warnOfNoOpenCl(Results results) {
        results.notice(Severity.WARNING, "OpenCV ran without OpenCL, so even its OCL_ tests used no device");
    }
}

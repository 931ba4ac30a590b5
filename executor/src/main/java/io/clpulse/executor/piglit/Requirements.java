package io.clpulse.executor.piglit;

import io.clpulse.executor.framework.Abort;
import io.clpulse.executor.opencl.Device;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** What a file needs of a device. Versions are as piglit writes them: 12 for 1.2. */
final class Requirements {
    private static final int NEWEST_UNASKED = 20;
    private static final int FIRST_WITH_FEATURES = 30;
    private static final Pattern VERSION = Pattern.compile("(\\d)\\.(\\d)");
    private static final Map<String, String> POSIX_CLASSES = Map.of(
            "[:alnum:]", "\\p{Alnum}",
            "[:alpha:]", "\\p{Alpha}",
            "[:blank:]", "\\p{Blank}",
            "[:digit:]", "\\p{Digit}",
            "[:graph:]", "\\p{Graph}",
            "[:lower:]", "\\p{Lower}",
            "[:punct:]", "\\p{Punct}",
            "[:space:]", "\\p{Space}",
            "[:upper:]", "\\p{Upper}",
            "[:xdigit:]", "\\p{XDigit}");

    private int leastVersion = 10;
    private int greatestVersion;
    private @Nullable Pattern platformName;
    private @Nullable Pattern deviceName;
    private List<String> platformExtensions = List.of();
    private List<String> deviceExtensions = List.of();
    private List<String> deviceFeatures = List.of();
    private boolean images;

    /** False if the key is no requirement. */
    boolean set(String key, String value) {
        switch (key) {
            case "clc_version_min" -> leastVersion = Literals.within(value, 0, 99);
            case "clc_version_max" -> greatestVersion = Literals.within(value, 0, 99);
            case "platform_regex" -> platformName = regex(value);
            case "device_regex" -> deviceName = regex(value);
            case "require_platform_extensions" -> platformExtensions = ValueWords.split(value);
            case "require_device_extensions" -> deviceExtensions = ValueWords.split(value);
            case "require_device_features" -> deviceFeatures = ValueWords.split(value);
            case "need_image_support" -> images = Literals.bool(value);
            default -> {
                return false;
            }
        }
        if (greatestVersion != 0 && greatestVersion < leastVersion) {
            throw new MalformedException("clc_version_max is below clc_version_min");
        }
        return true;
    }

    /** Skips the test, with the reason, unless the device has all that it needs. */
    void check(Device device) {
        requireMatch("platform", platformName, device.platform().name());
        requireMatch("device", deviceName, device.name());
        requireAll("platform", platformExtensions, device.platform().extensions());
        requireAll("device", deviceExtensions, device.extensions());
        requireAll("device", deviceFeatures, device.features());
        if (images && !device.hasImages()) {
            throw Abort.skip("the device has no image support");
        }
        int version = languageVersion(device);
        if (version < leastVersion) {
            throw Abort.skip("needs OpenCL C %s; the device has %s".formatted(dotted(leastVersion), dotted(version)));
        }
    }

    /** The file's options, and the language version unless they choose one. */
    String buildOptions(String options, Device device) {
        int version = languageVersion(device);
        return version <= 10 || options.contains("-cl-std") ? options : options + " -cl-std=CL" + dotted(version);
    }

    /** Drivers of OpenCL 3.0 may give 1.2 as their language, so that 3.0 is used only by a file that asks for it. */
    private int languageVersion(Device device) {
        int api = Math.min(version(device.version()), version(device.platform().version()));
        boolean asksForNewest = leastVersion >= FIRST_WITH_FEATURES || !deviceFeatures.isEmpty();
        int language = asksForNewest && api >= FIRST_WITH_FEATURES
                ? FIRST_WITH_FEATURES
                : Math.min(version(device.languageVersion()), NEWEST_UNASKED);
        return Math.min(api, greatestVersion == 0 ? language : Math.min(language, greatestVersion));
    }

    private static int version(String text) {
        Matcher digits = VERSION.matcher(text);
        if (!digits.find()) {
            throw Abort.fail("the driver gives '" + text + "' as a version");
        }
        return Integer.parseInt(digits.group(1) + digits.group(2));
    }

    private static String dotted(int version) {
        return version / 10 + "." + version % 10;
    }

    private static void requireMatch(String what, @Nullable Pattern pattern, String name) {
        if (pattern != null && !pattern.matcher(name).find()) {
            throw Abort.skip("the %s '%s' does not match %s".formatted(what, name, pattern));
        }
    }

    private static void requireAll(String what, List<String> needed, Set<String> present) {
        List<String> missing =
                needed.stream().filter(name -> !present.contains(name)).toList();
        if (!missing.isEmpty()) {
            throw Abort.skip("the " + what + " lacks " + String.join(", ", missing));
        }
    }

    private static Pattern regex(String posix) {
        String translated = posix;
        for (Map.Entry<String, String> characters : POSIX_CLASSES.entrySet()) {
            translated = translated.replace(characters.getKey(), characters.getValue());
        }
        try {
            return Pattern.compile(translated);
        } catch (PatternSyntaxException e) {
            throw MalformedException.expected("a regular expression (" + e.getDescription() + ")", posix);
        }
    }
}

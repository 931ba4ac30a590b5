package io.clpulse.ingest.piglit;

import com.fasterxml.jackson.databind.JsonNode;
import io.clpulse.ingest.harness.DeviceName;
import io.clpulse.ingest.harness.Execution;
import io.clpulse.ingest.harness.JsonDocument;
import io.clpulse.ingest.harness.Results;
import io.clpulse.ingest.harness.Tally;
import io.clpulse.ingest.text.Excerpt;
import io.clpulse.ingest.text.Times;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Ending;
import io.clpulse.schemas.avro.Status;
import io.clpulse.schemas.avro.Totals;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** piglit's results.json, of any version, and the pieces that it is put together from. */
public final class PiglitJson {
    private static final String TYPE = "__type__";
    private static final Pattern CLINFO_ROW =
            Pattern.compile("^ ++(Device Name|Driver Version) ++(.+)$", Pattern.MULTILINE);

    private final Results results;
    private final Map<String, String> driversByDevice = new HashMap<>();
    private Tally tally = new Tally();
    private @Nullable Totals stated;

    PiglitJson(Results results) {
        this.results = results;
    }

    public static Ending read(Reader text, Results results) throws IOException {
        PiglitJson piglit = new PiglitJson(results);
        Ending ending = JsonDocument.read(text, results, piglit::readRoot);
        piglit.describeHarness();
        return ending;
    }

    void readRoot(JsonDocument json) throws IOException {
        json.members(name -> {
            switch (name) {
                case "tests" -> json.members(test -> readTest(test, json.value()));
                case "options" -> readOptions(json.value());
                case "info" -> readSystem(json.value().path("system"));
                case "clinfo" -> readClinfo(json.text());
                case "name" -> results.facts().property("name", json.text());
                case "time_elapsed" ->
                    Times.epoch(json.value().path("start").asDouble()).ifPresent(results.facts()::startedAt);
                case "totals" -> json.members(group -> stated = group.equals("root") ? totals(json.value()) : stated);
                default -> {}
            }
        });
        describeDriver();
        if (stated != null) {
            results.reconcile(stated, tally);
        }
        stated = null;
        tally = new Tally();
    }

    void readTest(String name, JsonNode entry) {
        if (!entry.isObject()) {
            return;
        }
        StoredOutput output =
                new StoredOutput(entry.path("out").asText(""), entry.path("err").asText(""), results);
        describeDriver();
        Execution test = results.next(name.contains("@") ? name : name.replace('/', '@'));
        Status stored = PiglitStatus.of(entry.path("result").asText(""));
        Map<String, Status> subtests = subtests(entry);
        Status status = subtests.isEmpty()
                ? stored
                : unmasked(stored, entry.path("returncode").asInt());
        output.emitLaunches(test, true);
        subtests.forEach((subtest, ended) ->
                output.emitSubtest(test, subtest, ended == Status.NOT_RUN ? PiglitStatus.ofUnreported(status) : ended));
        // piglit counts subtests in place of their test.
        (subtests.isEmpty() ? List.of(stored) : subtests.values()).forEach(tally::add);
        results.emit(verdict(output.verdict(test, status), entry));
    }

    void describeHarness() {
        results.facts().harness("piglit", "piglit");
    }

    /** The runner lets subtests override a test's result, even when the program then failed or died. */
    private static Status unmasked(Status stored, int returnCode) {
        if (returnCode == 0 || Statuses.isUnexpectedFailure(stored)) {
            return stored;
        }
        return returnCode < 0 ? Status.CRASH : Status.FAIL;
    }

    private Verdict verdict(Verdict verdict, JsonNode entry) {
        JsonNode time = entry.path("time");
        double start = time.path("start").asDouble();
        double seconds = time.isNumber() ? time.asDouble() : time.path("end").asDouble() - start;
        verdict.setDurationNs(seconds > 0 ? Math.round(seconds * 1e6) * 1000 : null);
        Times.epoch(start).ifPresent(results.facts()::startedAt);
        if (verdict.getStatus() != Status.PASS) {
            int returnCode = entry.path("returncode").asInt();
            String exit = returnCode < 0 ? "killed by signal " + -returnCode : "exit status " + returnCode;
            verdict.setMessage(Excerpt.ofMessage()
                    .with(entry.path("exception").asText(""))
                    .with(returnCode < 0 || (returnCode > 0 && verdict.getMessage() == null) ? exit : null)
                    .with(verdict.getMessage())
                    .with(entry.path("dmesg").asText(""))
                    .text());
            verdict.setRerun(StringUtils.trimToNull(entry.path("command").asText("")));
        }
        return verdict;
    }

    private static Map<String, Status> subtests(JsonNode entry) {
        Map<String, Status> subtests = new LinkedHashMap<>();
        entry.path(entry.has("subtest") ? "subtest" : "subtests")
                .properties()
                .forEach(subtest -> subtests.put(
                        subtest.getKey(), PiglitStatus.of(subtest.getValue().asText(""))));
        subtests.remove(TYPE);
        return subtests;
    }

    private static Totals totals(JsonNode root) {
        Tally counted = new Tally();
        root.properties()
                .forEach(count -> counted.add(
                        PiglitStatus.of(count.getKey()), count.getValue().asLong()));
        return new Totals(
                counted.tests(),
                counted.passed(),
                counted.failed(),
                root.path("skip").asLong());
    }

    private void readOptions(JsonNode options) {
        String profile = options.path("profile").path(0).asText("");
        String stem = StringUtils.substringBefore(profile.replaceFirst("(?s).*[/\\\\]", ""), ".");
        results.facts().harness("piglit", stem.isEmpty() || stem.equals("cl") ? "piglit" : "piglit-" + stem);
        List<String> selection = new ArrayList<>();
        options.path("include_filter").forEach(filter -> selection.add("-t " + filter.asText()));
        options.path("exclude_filter").forEach(filter -> selection.add("-x " + filter.asText()));
        if (!options.path("forced_test_list").isEmpty()) {
            selection.add("--test-list of " + options.path("forced_test_list").size());
        }
        results.facts().selection(String.join(" ", selection));
    }

    /** The host is the second word of uname. */
    private void readSystem(JsonNode system) {
        String[] uname = StringUtils.split(system.path("uname").asText(""), null, 3);
        results.facts().host(uname.length > 1 ? uname[1] : null);
        readClinfo(system.path("clinfo").asText(""));
    }

    private void readClinfo(String clinfo) {
        String device = "";
        Matcher row = CLINFO_ROW.matcher(clinfo);
        while (row.find()) {
            if (row.group(1).equals("Device Name")) {
                device = DeviceName.split(Excerpt.clip(row.group(2))).device();
            } else {
                driversByDevice.putIfAbsent(device, row.group(2));
            }
        }
    }

    private void describeDriver() {
        results.facts().driverVersion(driversByDevice.get(results.facts().device()));
    }
}

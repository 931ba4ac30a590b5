package io.clpulse.cli.suite;

import io.clpulse.executor.host.DriverVariables;
import io.clpulse.executor.source.CommandEntry;
import io.clpulse.executor.source.Plan;
import io.clpulse.executor.source.PlanEntry;
import io.clpulse.executor.source.ProgramEntry;
import io.clpulse.ingest.expectations.Expectations;
import io.clpulse.schemas.avro.RunInfo;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** All that must be the same for one command's results to stand in another's runs. */
public final class JournalIdentity {
    private static final String ENTRIES = "the source's entries";
    private static final String EXPECTATIONS = "the expectation files";

    private final Map<String, String> facts = new LinkedHashMap<>();

    /** There are default facts for each device's run. */
    public JournalIdentity(Plan plan, RunInfo labels, List<RunInfo> defaults, int repeat, Expectations expectations) {
        put("the suite", Objects.requireNonNullElse(labels.getSuite(), plan.suite()));
        put(ENTRIES, digest(plan));
        put(
                "the device",
                defaults.stream()
                        .map(run -> "%s, driver %s".formatted(run.getDevice(), run.getDriverVersion()))
                        .collect(Collectors.joining(" and ")));
        put("the selection", defaults.get(0).getSelection());
        put("--repeat", repeat);
        put("--revision", labels.getRevision());
        put("--position", labels.getPosition());
        put("--job", labels.getJob());
        put("--branch", labels.getBranch());
        put("--base", labels.getBase());
        put(EXPECTATIONS, expectations.digest().orElse(null));
        put(
                "the driver's environment",
                DriverVariables.of(System.getenv()).entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(" ")));
    }

    Properties stored() {
        Properties stored = new Properties();
        stored.putAll(facts);
        return stored;
    }

    /** In words for a user. Empty if the stored identity is this one. */
    List<String> differencesFrom(Properties stored) {
        return facts.entrySet().stream()
                .filter(fact -> !fact.getValue().equals(stored.getProperty(fact.getKey())))
                .map(fact -> fact.getKey().equals(ENTRIES) || fact.getKey().equals(EXPECTATIONS)
                        ? fact.getKey() + " have changed"
                        : "%s was %s, and is now %s"
                                .formatted(
                                        fact.getKey(),
                                        shown(stored.getProperty(fact.getKey(), "")),
                                        shown(fact.getValue())))
                .toList();
    }

    private void put(String name, @Nullable Object value) {
        facts.put(name, Objects.toString(value, ""));
    }

    private static String shown(String value) {
        return value.isEmpty() ? "not set" : "'" + value + "'";
    }

    /** Only a digest is kept, since a variable may hold a secret. */
    private static String digest(Plan plan) {
        MessageDigest digest = DigestUtils.getSha256Digest();
        plan.entries().stream()
                .map(JournalIdentity::describe)
                .sorted()
                .forEach(entry -> DigestUtils.updateDigest(digest, entry + '\0'));
        return HexFormat.of().formatHex(digest.digest());
    }

    private static String describe(PlanEntry entry) {
        if (!(entry instanceof CommandEntry command)) {
            return entry.name() + '\0' + ((ProgramEntry) entry).file();
        }
        return Arrays.asList(
                        command.name(),
                        String.join("\0", command.command()),
                        command.folder(),
                        new TreeMap<>(command.variables().set()),
                        new TreeSet<>(command.variables().removed()),
                        command.deviceType(),
                        command.reading())
                .toString();
    }
}

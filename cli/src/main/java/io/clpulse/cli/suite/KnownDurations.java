package io.clpulse.cli.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.schemas.Lane;
import io.clpulse.schemas.Statuses;
import io.clpulse.schemas.avro.Verdict;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * How long a lane's tests took last time. The data folder keeps a record of its own, since asking the archive takes
 * longer than a small suite does, and the slim executor has none.
 */
public final class KnownDurations {
    private final Path file;
    private final NavigableMap<String, Duration> known;
    private final Map<String, Duration> measured = new ConcurrentHashMap<>();

    /** History is asked only where there is no record. */
    public KnownDurations(Path dataFolder, Lane lane, Supplier<Map<String, Duration>> history) {
        this.file = dataFolder.resolve("durations").resolve(DigestUtils.sha256Hex(lane.key()));
        Map<String, Duration> recorded = read(file);
        this.known = new TreeMap<>(recorded.isEmpty() ? history.get() : recorded);
    }

    /** By whole names. */
    public Map<String, Duration> all() {
        return known;
    }

    /** Of a test, or of all the tests of an entry. */
    Optional<Duration> of(String name) {
        Map<String, Duration> tests = known.subMap(name + '@', name + (char) ('@' + 1));
        return tests.isEmpty()
                ? Optional.ofNullable(known.get(name))
                : tests.values().stream().reduce(Duration::plus);
    }

    void add(Verdict verdict) {
        Long durationNs = verdict.getDurationNs();
        if (verdict.getSubtest() == null && durationNs != null && !Statuses.isUnfinished(verdict.getStatus())) {
            measured.put(verdict.getTest(), Duration.ofNanos(durationNs));
        }
    }

    /** The record is read again, since another shard may have saved its tests meanwhile. */
    void save() throws IOException {
        Map<String, Duration> all = new HashMap<>(known);
        all.putAll(read(file));
        all.putAll(measured);
        Properties milliseconds = new Properties();
        all.forEach((test, duration) -> milliseconds.setProperty(test, String.valueOf(duration.toMillis())));
        Path folder = Files.createDirectories(file.resolveSibling(""));
        Path fresh = folder.resolve(
                file.getFileName() + "." + ProcessHandle.current().pid());
        try (Writer out = Files.newBufferedWriter(fresh, UTF_8)) {
            milliseconds.store(out, null);
        }
        Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** A record that is missing or damaged costs only the best order. */
    private static Map<String, Duration> read(Path file) {
        try (Reader in = Files.newBufferedReader(file, UTF_8)) {
            Properties milliseconds = new Properties();
            milliseconds.load(in);
            Map<String, Duration> durations = new HashMap<>();
            for (String test : milliseconds.stringPropertyNames()) {
                durations.put(test, Duration.ofMillis(Integer.parseInt(milliseconds.getProperty(test))));
            }
            return durations;
        } catch (IOException | IllegalArgumentException e) {
            return Map.of();
        }
    }
}

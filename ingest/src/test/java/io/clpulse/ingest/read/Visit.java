package io.clpulse.ingest.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.clpulse.schemas.problem.InputException;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an artifact gave. A refusal of the whole counts among its problems. */
public final class Visit implements Artifact.Visitor {
    final Map<String, Read> logs = new LinkedHashMap<>();
    final List<String> passed = new ArrayList<>();
    final List<String> problems = new ArrayList<>();
    final List<String> digests = new ArrayList<>();
    final List<Double> fractions = new ArrayList<>();

    @Nullable
    String job;

    private final List<Member> members = new ArrayList<>();
    private Supplier<Double> fraction = () -> 0.0;

    private Visit(Supplier<Artifact> opener) {
        try (Artifact artifact = opener.get()) {
            fraction = artifact::fractionRead;
            artifact.read(null, this);
            job = artifact.job();
        } catch (InputException e) {
            unreadable(e);
        }
    }

    public static Visit of(Path path) {
        return new Visit(() -> Artifact.open(path, path.resolveSibling("data")));
    }

    static Visit of(byte[] stream, Path scratch) {
        return new Visit(() -> Artifact.open(new ByteArrayInputStream(stream), "a", scratch));
    }

    /** Its one log. */
    public Read only() {
        assertThat(problems).isEmpty();
        assertThat(logs).hasSize(1);
        return logs.values().iterator().next();
    }

    List<Member> members() {
        return members;
    }

    @Override
    public void log(Member member, Input input) {
        members.add(member);
        Fingerprint.ofLog(member).ifPresent(digests::add);
        logs.put(member.name(), Read.of(input));
        fractions.add(fraction.get());
    }

    @Override
    public void passedOver(String name, String reason) {
        passed.add(name + ": " + reason);
    }

    @Override
    public void unreadable(InputException problem) {
        problems.add(Objects.requireNonNull(problem.getMessage()));
    }
}

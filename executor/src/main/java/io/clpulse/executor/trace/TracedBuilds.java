package io.clpulse.executor.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.clpulse.ingest.text.EvidenceWriter;
import io.clpulse.schemas.ContentHash;
import io.clpulse.schemas.Payloads;
import io.clpulse.schemas.RunSink;
import io.clpulse.schemas.avro.ProgramBuild;
import io.clpulse.schemas.avro.ProgramForm;
import java.io.ByteArrayOutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows programs from their creation through their builds, and knows the build behind each. */
final class TracedBuilds {
    private static final String LINK = "clLinkProgram";
    private static final int MAX_PROGRAMS = 65_536;
    private static final int MAX_OPEN_BUILDS = 10_000;
    private static final int MAX_LINKABLE_SOURCES = 128;
    private static final int MAX_LINKABLE_BYTES = 256 << 10;
    private static final Known UNKNOWN = new Known(ProgramForm.BINARY, null, "", null);

    private final RunSink sink;
    private final EvidenceWriter evidence;
    private final LongTexts texts = new LongTexts();
    private final Map<Long, Known> programs = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Long, ProgramBuild> open = new LinkedHashMap<>();

    /** By hash, the latest sources, since a link of several shows them as one. */
    private final Map<String, byte[]> linkable = new LinkedHashMap<>(16, 0.75f, true);

    /** The identity is the source's hash where there is one. */
    private record Known(
            ProgramForm form,
            @Nullable String sourceHash,
            String identity,
            @Nullable String buildId) {}

    TracedBuilds(RunSink sink, EvidenceWriter evidence) {
        this.sink = sink;
        this.evidence = evidence;
    }

    void add(TraceRecord.Piece piece) {
        texts.add(piece);
    }

    void add(TraceRecord.Created program) {
        byte[] source = texts.take(program.source());
        String hash = store(source);
        if (hash != null && program.form() == ProgramForm.SOURCE && source.length <= MAX_LINKABLE_BYTES) {
            put(linkable, hash, source, MAX_LINKABLE_SOURCES);
        }
        String identity = hash == null ? Long.toHexString(program.digest()) : hash;
        put(programs, program.number(), new Known(program.form(), hash, identity, null), MAX_PROGRAMS);
    }

    void begin(TraceRecord.BuildBegun begun, String call, LaunchOwner owner) {
        List<Known> inputs = begun.inputs().stream()
                .map(number -> programs.getOrDefault(number, UNKNOWN))
                .toList();
        Known program = call.equals(LINK) ? linked(inputs) : programs.getOrDefault(begun.program(), UNKNOWN);
        byte[] options = texts.take(begun.options());
        String parts = Stream.concat(
                        Stream.of(program.identity),
                        inputs.stream().map(input -> Objects.requireNonNullElse(input.buildId, input.identity)))
                .collect(joining("+"));
        String id = ContentHash.buildId(parts, new String(options, UTF_8));
        if (begun.program() != 0) {
            Known built = new Known(program.form, program.sourceHash, program.identity, id);
            put(programs, begun.program(), built, MAX_PROGRAMS);
        }
        ProgramBuild build = Payloads.build(owner.test(), owner.subtest(), owner.iteration(), id, program.form, call);
        build.setSourceHash(program.sourceHash);
        build.setOptionsHash(store(options));
        build.setInFlight(true);
        ProgramBuild oldest = put(open, begun.build(), build, MAX_OPEN_BUILDS);
        if (oldest != null) {
            sink.emit(oldest);
        }
    }

    void end(TraceRecord.BuildEnded ended) {
        byte[] log = texts.take(ended.log());
        ProgramBuild build = open.remove(ended.build());
        if (build != null) {
            build.setInFlight(false);
            build.setError(ended.error() == 0 ? null : ended.error());
            build.setKernels(ended.kernels().isEmpty() ? null : ended.kernels());
            build.setLogHash(store(log));
            sink.emit(build);
        }
    }

    @Nullable
    String idOf(long program) {
        return program == 0 ? null : programs.getOrDefault(program, UNKNOWN).buildId;
    }

    /** Emits the builds that never ended, once their processes have. */
    void abandon() {
        open.values().forEach(sink::emit);
        open.clear();
        programs.clear();
        linkable.clear();
        texts.clear();
    }

    private Known linked(List<Known> inputs) {
        if (inputs.size() == 1) {
            return new Known(inputs.get(0).form, inputs.get(0).sourceHash, LINK, null);
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (Known input : inputs) {
            byte[] source = linkable.get(input.sourceHash);
            if (source == null) {
                return new Known(input.form, null, LINK, null);
            }
            all.writeBytes(source);
            all.write('\n');
        }
        return new Known(ProgramForm.SOURCE, store(all.toByteArray()), LINK, null);
    }

    private @Nullable String store(byte[] content) {
        return content.length == 0 ? null : evidence.write(content);
    }

    /** Returns the value that had to make room, if any. */
    private static <K, V> @Nullable V put(Map<K, V> map, K key, V value, int most) {
        map.put(key, value);
        return map.size() > most ? map.remove(map.keySet().iterator().next()) : null;
    }
}

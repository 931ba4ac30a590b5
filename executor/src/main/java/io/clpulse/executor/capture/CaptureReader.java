package io.clpulse.executor.capture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.clpulse.executor.capture.CapturedLaunch.Declaration;
import io.clpulse.executor.capture.CapturedLaunch.Parameter;
import io.clpulse.executor.capture.CapturedStep.Ending;
import io.clpulse.executor.capture.CapturedStep.Stage;
import io.clpulse.executor.opencl.WorkRange;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the entries of a journal into steps. */
final class CaptureReader {
    static final String JOURNAL = "journal";
    static final String CONTENTS = "contents";

    private static final int NAMED_KERNELS = 5;

    private final Path folder;
    private final ProgramLineage programs = new ProgramLineage(this::content);
    private final Map<Long, CapturedDevice> devices = new HashMap<>();
    private final Map<Long, Begun> begun = new LinkedHashMap<>();
    private final Set<String> gaps = new LinkedHashSet<>();
    private final Map<String, List<String>> kernelsByGap = new LinkedHashMap<>();
    private int launches;

    /** A step's first entry, its program at that time, and its latest entry. */
    private record Begun(JournalEntry first, @Nullable CapturedProgram program, JournalEntry last) {
        Ending ending() {
            String stage = last.find("stage");
            return new Ending(stage == null ? Stage.IN_CALL : Stage.valueOf(stage), last.integer("error"));
        }
    }

    CaptureReader(Path folder) {
        this.folder = folder;
    }

    Capture read() throws IOException {
        CaptureState state = CaptureState.read(folder);
        try (BufferedReader lines = Files.newBufferedReader(folder.resolve(JOURNAL), ISO_8859_1)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                JournalEntry.parse(line).ifPresent(this::take);
            }
        }
        List<CapturedStep> steps = new ArrayList<>();
        begun.values().forEach(step -> steps.add(step(steps.size(), step)));
        kernelsByGap.forEach((gap, kernels) -> gaps.add(count(kernels) + " " + gap));
        state.whyStopped().ifPresent(why -> gaps.add("the capture stopped after " + launches(launches) + ": " + why));
        CapturedDevice device = Stream.concat(steps.stream().filter(CapturedLaunch.class::isInstance), steps.stream())
                .map(CapturedStep::device)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        return new Capture(state.processes() > 0, device, List.copyOf(steps), List.copyOf(gaps), state.stop() != 0);
    }

    private void take(JournalEntry entry) {
        long id = entry.number("id");
        switch (entry.kind()) {
            case "device" ->
                devices.put(
                        id,
                        new CapturedDevice(
                                entry.text("name").trim(),
                                entry.text("platform").trim(),
                                entry.text("driver").trim(),
                                entry.text("version").trim()));
            case "program" -> programs.create(entry);
            case "binary" -> programs.export(entry);
            case "constant" -> programs.specialize(entry);
            case "build" -> begun.put(id, new Begun(entry, programs.build(entry), entry));
            case "launch", "call" -> begun.put(id, new Begun(entry, programs.of(entry), entry));
            case "end" -> begun.computeIfPresent(id, (key, step) -> ended(step, entry));
            case "gap" -> gaps.add(entry.text("text"));
            default -> gaps.add("the journal is damaged");
        }
    }

    /** A call that went well is no step. */
    private static @Nullable Begun ended(Begun step, JournalEntry end) {
        return step.first().kind().equals("call") && end.number("error") == 0
                ? null
                : new Begun(step.first(), step.program(), end);
    }

    private CapturedStep step(int index, Begun step) {
        JournalEntry first = step.first();
        CapturedDevice device = devices.get(first.number("device"));
        CapturedProgram program = step.program();
        if (first.kind().equals("launch")) {
            return launch(index, device, step);
        }
        if (first.kind().equals("build") && program != null) {
            return new CapturedBuild(
                    index, first.text("call"), device, step.ending(), program, content(step.last(), "log"));
        }
        return new CapturedCall(index, first.text("call"), device, step.ending(), request(first, program));
    }

    private CapturedLaunch launch(int index, @Nullable CapturedDevice device, Begun step) {
        JournalEntry first = step.first();
        List<Parameter> parameters = first.parts("argument").stream()
                .map(part -> new Parameter(argument(part), declaration(part)))
                .toList();
        List<JournalEntry> after =
                step.last().kind().equals("end") ? step.last().parts("memory") : List.of();
        List<CapturedMemory> memory = new ArrayList<>();
        for (JournalEntry part : first.parts("memory")) {
            memory.add(new CapturedMemory(
                    CapturedMemory.Kind.valueOf(part.text("kind")),
                    part.number("size"),
                    part.number("flags"),
                    content(part, "content"),
                    memory.size() < after.size() ? content(after.get(memory.size()), "content") : null));
        }
        String kernel = first.text("kernel");
        String omitted = omission(step, parameters);
        if (omitted != null) {
            note("not captured: " + omitted, kernel);
        } else if (step.program() != null && hasOnlyBinary(step.program())) {
            note("captured without source: the program was made from a binary", kernel);
        }
        return new CapturedLaunch(
                index,
                first.text("call"),
                device,
                step.ending(),
                launches++,
                step.program(),
                kernel,
                new WorkRange(
                        Objects.requireNonNullElse(first.numbers("global"), List.of()),
                        first.numbers("local"),
                        first.numbers("offset")),
                parameters,
                List.copyOf(memory),
                omitted,
                step.last().number("ns"));
    }

    private static @Nullable String omission(Begun step, List<Parameter> parameters) {
        List<JournalEntry> said = step.first().parts("omitted");
        if (!said.isEmpty()) {
            return said.get(0).text("why");
        }
        if (step.program() == null) {
            return "its program is built in, or was made by an extension";
        }
        boolean unset = parameters.stream().anyMatch(each -> each.argument() instanceof CapturedArgument.Unset);
        return unset ? "an argument was not set, or was set by an extension" : null;
    }

    private static boolean hasOnlyBinary(CapturedProgram program) {
        return program.form() == CapturedProgram.Form.BINARY
                || program.inputs().stream().anyMatch(CaptureReader::hasOnlyBinary);
    }

    private static CapturedArgument argument(JournalEntry part) {
        int memory = part.integer("memory");
        long offset = part.number("offset");
        return switch (part.text("is")) {
            case "value" -> new CapturedArgument.Value(part.text("bytes"));
            case "local" -> new CapturedArgument.Local(part.number("size"));
            case "null" -> new CapturedArgument.NullPointer();
            case "buffer" -> new CapturedArgument.Buffer(memory, offset, part.number("size"), part.number("sub") != 0);
            case "svm" -> new CapturedArgument.SvmPointer(memory, offset);
            case "image" ->
                new CapturedArgument.Pixels(
                        memory,
                        offset,
                        part.integer("shape"),
                        part.integer("order"),
                        part.integer("channel"),
                        part.integer("pixel"),
                        part.number("width"),
                        part.number("height"),
                        part.number("depth"),
                        part.number("layers"),
                        part.number("pitch"));
            case "sampler" ->
                new CapturedArgument.Sampler(
                        part.number("normalized") != 0, part.integer("addressing"), part.integer("filter"));
            default -> new CapturedArgument.Unset();
        };
    }

    private static @Nullable Declaration declaration(JournalEntry part) {
        String type = part.find("type");
        return type == null
                ? null
                : new Declaration(
                        part.text("name"),
                        type,
                        part.integer("address"),
                        part.integer("access"),
                        part.number("qualifiers"));
    }

    private static CapturedCall.Request request(JournalEntry call, @Nullable CapturedProgram program) {
        String request = call.text("request");
        if (program != null && request.equals("kernel")) {
            return new CapturedCall.NewKernel(program, call.find("kernel"));
        }
        if (program != null && request.equals("argument")) {
            return new CapturedCall.SetArgument(program, call.text("kernel"), call.integer("position"), argument(call));
        }
        return switch (request) {
            case "context" -> new CapturedCall.NewContext();
            case "queue" -> new CapturedCall.NewQueue(call.number("flags"));
            case "buffer" ->
                new CapturedCall.NewBuffer(call.number("flags"), call.number("size"), call.number("host") != 0);
            default -> new CapturedCall.Unrepeatable();
        };
    }

    /** A file's name is its hash, a dash and its size. */
    private @Nullable CapturedBytes content(JournalEntry entry, String key) {
        String name = entry.find(key);
        return name == null
                ? null
                : new CapturedBytes(
                        folder.resolve(CONTENTS).resolve(name).toString(),
                        Long.parseLong(name.substring(name.indexOf('-') + 1)));
    }

    private void note(String gap, String kernel) {
        kernelsByGap.computeIfAbsent(gap, key -> new ArrayList<>()).add(kernel);
    }

    private static String count(List<String> kernels) {
        List<String> names = kernels.stream().distinct().toList();
        return launches(kernels.size()) + " of "
                + String.join(", ", names.subList(0, Math.min(names.size(), NAMED_KERNELS)))
                + (names.size() > NAMED_KERNELS ? " and others" : "");
    }

    private static String launches(int count) {
        return count + (count == 1 ? " launch" : " launches");
    }
}

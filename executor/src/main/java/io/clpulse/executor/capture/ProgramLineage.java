package io.clpulse.executor.capture;

import io.clpulse.executor.capture.CapturedProgram.Form;
import io.clpulse.executor.capture.CapturedProgram.Header;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Follows each program of a journal from its code through its builds, and a binary back to what it was built from. */
final class ProgramLineage {
    private final BiFunction<JournalEntry, String, @Nullable CapturedBytes> contents;
    private final Map<Long, CapturedProgram> programs = new HashMap<>();
    private final Map<CapturedBytes, CapturedProgram> byBinary = new HashMap<>();

    ProgramLineage(BiFunction<JournalEntry, String, @Nullable CapturedBytes> contents) {
        this.contents = contents;
    }

    /** The program that an entry names, as it was last built. */
    @Nullable
    CapturedProgram of(JournalEntry entry) {
        return programs.get(entry.number("program"));
    }

    void create(JournalEntry entry) {
        Form form = Form.valueOf(entry.text("form"));
        CapturedBytes code = contents.apply(entry, "code");
        CapturedProgram origin = form == Form.BINARY ? byBinary.get(code) : null;
        programs.put(
                entry.number("program"),
                origin == null || origin.form() == Form.BINARY
                        ? new CapturedProgram(form, code, "", List.of(), List.of(), Map.of(), null)
                        : new CapturedProgram(
                                origin.form(),
                                origin.code(),
                                origin.options(),
                                origin.headers(),
                                origin.inputs(),
                                origin.constants(),
                                code));
    }

    void export(JournalEntry entry) {
        CapturedProgram program = of(entry);
        CapturedBytes binary = contents.apply(entry, "code");
        if (program != null && binary != null) {
            byBinary.put(binary, program);
        }
    }

    void specialize(JournalEntry entry) {
        CapturedProgram old = of(entry);
        CapturedBytes value = contents.apply(entry, "value");
        if (old != null && value != null) {
            Map<Integer, CapturedBytes> constants = new HashMap<>(old.constants());
            constants.put(entry.integer("constant"), value);
            programs.put(
                    entry.number("program"),
                    new CapturedProgram(
                            old.form(), old.code(), old.options(), List.of(), List.of(), Map.copyOf(constants), null));
        }
    }

    /** Null if the program, or one that goes into it, is unknown. */
    @Nullable
    CapturedProgram build(JournalEntry entry) {
        CapturedProgram built = entry.text("call").equals("clLinkProgram") ? linked(entry) : compiled(entry);
        if (built != null) {
            programs.put(entry.number("program"), built);
        }
        return built;
    }

    private @Nullable CapturedProgram compiled(JournalEntry entry) {
        CapturedProgram old = of(entry);
        // The options that count for a cached binary are those that it was built with.
        if (old == null || old.cachedBinary() != null) {
            return old;
        }
        List<Header> headers = new ArrayList<>();
        for (JournalEntry header : entry.parts("header")) {
            CapturedBytes content = contents.apply(header, "code");
            if (content != null) {
                headers.add(new Header(header.text("name"), content, header.number("embedded") != 0));
            }
        }
        return new CapturedProgram(
                old.form(),
                old.code(),
                entry.text("options"),
                List.copyOf(headers),
                old.inputs(),
                old.constants(),
                null);
    }

    private @Nullable CapturedProgram linked(JournalEntry entry) {
        List<CapturedProgram> inputs = new ArrayList<>();
        for (JournalEntry part : entry.parts("input")) {
            CapturedProgram input = of(part);
            if (input == null) {
                return null;
            }
            inputs.add(input);
        }
        return new CapturedProgram(
                Form.LINKED, null, entry.text("options"), List.of(), List.copyOf(inputs), Map.of(), null);
    }
}

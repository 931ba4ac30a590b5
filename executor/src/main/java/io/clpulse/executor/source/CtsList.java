package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.executor.host.ShellWords;
import io.clpulse.executor.source.CommandEntry.Reading;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** A list of the Khronos CTS, whose rows are {@code label,command} or {@code CL_DEVICE_TYPE_x,label,command}. */
final class CtsList {
    private static final int MAX_MEGABYTES = 16;
    private static final String TYPE_PREFIX = "CL_DEVICE_TYPE_";
    private static final List<String> TYPES = List.of("CPU", "GPU", "ACCELERATOR", "CUSTOM");
    private static final List<String> ANY_TYPE = List.of("DEFAULT", "ALL");
    private static final Pattern FIELD = Pattern.compile("\\G\\h*+(?:\"((?:[^\"]++|\"\")*+)\"\\h*+|([^,]*+))(,|$)");
    private static final Pattern PROGRAM = Pattern.compile("'[^']+'|\"[^\"]+\"|\\S+");

    /** As for run_conformance.py, a program that prints FAILED has failed, whatever its exit status. */
    private static final ExitRule RULE =
            new PatternRule(List.of(), List.of(new CmakeRegex("FAILED")), List.of(), null, false);

    private final Path file;
    private final EntryNames names = new EntryNames();
    private final List<PlanEntry> entries = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private CtsList(Path file) {
        this.file = file;
    }

    static Plan read(Path file) {
        CtsList list = new CtsList(file);
        List<String> lines = text(file).lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            String place = file + ":" + (index + 1);
            try {
                list.add(lines.get(index), place);
            } catch (IllegalArgumentException e) {
                throw new InputException(place + ": " + e.getMessage() + ".", e);
            }
        }
        if (list.entries.isEmpty()) {
            throw new InputException(file + ": the list has no row. A row is LABEL,COMMAND.");
        }
        return new Plan(FilenameUtils.getBaseName(file.toString()), list.entries, list.warnings);
    }

    private void add(String line, String place) {
        List<String> fields = fields(line);
        if (fields.isEmpty() || fields.get(0).startsWith("#")) {
            return;
        }
        if (line.chars().anyMatch(character -> character == 0 || character == 0xFFFD)) {
            throw new IllegalArgumentException("this is not UTF-8 text; save the list as UTF-8");
        }
        boolean typed = fields.get(0).toUpperCase(Locale.ROOT).startsWith(TYPE_PREFIX);
        String type = typed ? deviceType(fields.remove(0)) : null;
        if (fields.size() < 2 || fields.get(0).isEmpty() || fields.get(1).isEmpty()) {
            throw new IllegalArgumentException(
                    "a row is LABEL,COMMAND or CL_DEVICE_TYPE_x,LABEL,COMMAND, with commas between");
        }
        if (fields.size() > 2 && !typed) {
            throw new IllegalArgumentException("a row of three fields starts with a type such as CL_DEVICE_TYPE_GPU;"
                    + " put a label or command that holds a comma in double quotes");
        }
        String label = fields.remove(0);
        String name = names.claim(label, type);
        if (!name.equals(label)) {
            warnings.add("%s: an earlier row has the label '%s', so this one is '%s'.".formatted(place, label, name));
        }
        entries.add(entry(name, String.join(",", fields), type));
    }

    /** A program runs in its own folder, where it looks for its data. */
    private CommandEntry entry(String name, String command, @Nullable String type) {
        Matcher first = PROGRAM.matcher(command);
        String written = first.lookingAt() ? first.group() : command;
        String path = written.replace('\\', '/').replaceFirst("^(['\"])(.*)\\1$", "$2");
        if (path.startsWith("\"") || path.startsWith("'")) {
            throw new IllegalArgumentException("a quote in the command is not closed");
        }
        Path program = file.toAbsolutePath().resolveSibling(path).normalize();
        List<String> words =
                WrittenCommand.of(ShellWords.join(List.of(program.toString())) + command.substring(written.length()));
        Path folder = program.getParent();
        return new CommandEntry(
                name,
                words,
                folder == null ? program : folder,
                Variables.NONE,
                null,
                type,
                Ordering.FREE,
                Reading.HARNESS,
                RULE,
                null,
                List.of());
    }

    private static @Nullable String deviceType(String field) {
        String type = field.substring(TYPE_PREFIX.length()).toUpperCase(Locale.ROOT);
        if (!TYPES.contains(type) && !ANY_TYPE.contains(type)) {
            throw new IllegalArgumentException("there is no device type %s; use %s with %s, DEFAULT or ALL"
                    .formatted(field, TYPE_PREFIX, String.join(", ", TYPES)));
        }
        return ANY_TYPE.contains(type) ? null : type.toLowerCase(Locale.ROOT);
    }

    /** Without the empty ones with which a spreadsheet fills a row. */
    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        Matcher field = FIELD.matcher(line);
        while (field.find()) {
            fields.add((field.group(1) != null ? field.group(1).replace("\"\"", "\"") : field.group(2))
                    .replace('\u00a0', ' ')
                    .strip());
        }
        while (!fields.isEmpty() && fields.get(fields.size() - 1).isEmpty()) {
            fields.remove(fields.size() - 1);
        }
        return fields;
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(MAX_MEGABYTES << 20), UTF_8);
            if (in.read() >= 0) {
                throw new InputException(file + ": a list may hold at most " + MAX_MEGABYTES + " MB.");
            }
            return text.replace("\uFEFF", "");
        } catch (IOException e) {
            throw new InputException("cannot read %s: %s.".formatted(file, Problems.reason(e)), e);
        }
    }
}

package io.clpulse.executor.diagnosis;

import io.clpulse.executor.capture.CapturedProgram;
import io.clpulse.executor.replay.ReplayFiles;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a kernel may do, going by its program's source and options without the bodies of other kernels. Macros are not
 * expanded, so each answer errs towards yes, and a program without source may do anything.
 */
record KernelText(
        boolean usesFloats,
        boolean relaxed,
        boolean filters,
        boolean usesAtomics,
        boolean seesAtomicOrder,
        boolean seesGroups,
        boolean seesSubGroups) {
    private static final Pattern COMMENT = Pattern.compile("//[^\\n]*+|/\\*(?s:.*?)\\*/");
    private static final Pattern KERNEL = Pattern.compile(
            "\\b(?:__)?kernel\\b[^;{}]{0,300}?\\bvoid\\s+(?:__attribute__\\s*\\(\\(.*?\\)\\)+\\s*)*(\\w+)\\s*\\(");
    private static final Pattern FLOATS = Pattern.compile("float|double|half|_imagef|\\b\\d+\\.\\d*f?\\b");
    private static final Pattern RELAXED = Pattern.compile(
            "\\b(native_|half_|fast_)\\w+\\s*\\(|-cl-(fast-relaxed-math|unsafe-math-optimizations|finite-math-only)");
    private static final Pattern ATOMIC = Pattern.compile("\\batom(?:ic)?_(?!work_item_fence)(\\w+)\\s*\\(");
    private static final Pattern COMMUTING =
            Pattern.compile("(fetch_)?(add|sub|inc|dec|min|max|and|or|xor)(_explicit)?");
    private static final Pattern GROUPS =
            Pattern.compile("get_(local_id|local_size|local_linear_id|group_id|num_groups)|\\bwork_group_");
    private static final Pattern ERROR_LINE = Pattern.compile("(?m)^(?=.*\\berror\\b).*?[:(](\\d{1,7})[:)]");

    static KernelText of(CapturedProgram program, String kernel) {
        return hasSource(program)
                ? of(source(program), options(program), kernel)
                : new KernelText(true, true, true, true, true, true, true);
    }

    static KernelText of(String source, String options, String kernel) {
        String text = withoutOthers(withoutComments(source), kernel) + "\n;" + options;
        List<MatchResult> atomics = ATOMIC.matcher(text).results().toList();
        return new KernelText(
                FLOATS.matcher(text).find(),
                RELAXED.matcher(text).find(),
                text.contains("CLK_FILTER_LINEAR"),
                !atomics.isEmpty(),
                atomics.stream()
                        .anyMatch(call -> !COMMUTING.matcher(call.group(1)).matches() || !isStatement(text, call)),
                GROUPS.matcher(text).find(),
                text.contains("sub_group"));
    }

    /** With its headers and all that is linked into it. */
    static String source(CapturedProgram program) {
        return Stream.of(
                        Stream.ofNullable(program.form() == CapturedProgram.Form.SOURCE ? program.code() : null)
                                .map(code -> new String(ReplayFiles.read(code), StandardCharsets.UTF_8)),
                        program.headers().stream()
                                .map(header -> new String(ReplayFiles.read(header.content()), StandardCharsets.UTF_8)),
                        program.inputs().stream().map(KernelText::source))
                .flatMap(texts -> texts)
                .collect(Collectors.joining("\n"));
    }

    /** A source's only kernel, or the one in whose body a build log puts its first error. */
    static Optional<String> blamed(String source, String log) {
        String text = withoutComments(source);
        List<MatchResult> kernels = KERNEL.matcher(text).results().toList();
        if (kernels.stream().map(kernel -> kernel.group(1)).distinct().count() == 1) {
            return Optional.of(kernels.get(0).group(1));
        }
        Matcher error = ERROR_LINE.matcher(log);
        int line = error.find() ? Integer.parseInt(error.group(1)) : 0;
        return kernels.stream()
                .filter(kernel -> lineOf(text, kernel.start()) <= line
                        && line <= lineOf(text, bodyEnd(text, kernel.end(), text.length())))
                .map(kernel -> kernel.group(1))
                .findFirst();
    }

    /** Lines keep their numbers. */
    static String withoutComments(String source) {
        return COMMENT.matcher(source).replaceAll(comment -> comment.group().replaceAll("[^\\n]+", " "));
    }

    private static boolean hasSource(CapturedProgram program) {
        return program.form() == CapturedProgram.Form.SOURCE
                || (program.form() == CapturedProgram.Form.LINKED
                        && program.inputs().stream().allMatch(KernelText::hasSource));
    }

    private static String options(CapturedProgram program) {
        return program.options() + " "
                + program.inputs().stream().map(KernelText::options).collect(Collectors.joining(" "));
    }

    /** If a macro names the kernel, it may be any. A body that is called or holds a #define stays too. */
    private static String withoutOthers(String text, String kernel) {
        List<MatchResult> kernels = KERNEL.matcher(text).results().toList();
        if (kernels.stream().noneMatch(found -> found.group(1).equals(kernel))) {
            return text;
        }
        StringBuilder kept = new StringBuilder();
        int from = 0;
        for (int index = 0; index < kernels.size(); index++) {
            MatchResult found = kernels.get(index);
            int next = index + 1 < kernels.size() ? kernels.get(index + 1).start() : text.length();
            int end = bodyEnd(text, found.end(), next);
            String name = found.group(1);
            long declared = kernels.stream()
                    .filter(other -> other.group(1).equals(name))
                    .count();
            boolean called = Pattern.compile(name + "\\s*\\(")
                            .matcher(text)
                            .results()
                            .filter(use ->
                                    use.start() == 0 || !Character.isJavaIdentifierPart(text.charAt(use.start() - 1)))
                            .count()
                    > declared;
            if (!name.equals(kernel)
                    && !called
                    && !text.substring(found.start(), end).contains("#define")) {
                kept.append(text, from, found.start());
                from = end;
            }
        }
        return kept.append(text, from, text.length()).toString();
    }

    /** Where the braces that open after this place close. If they do not, that place. */
    private static int bodyEnd(String text, int from, int limit) {
        int depth = 0;
        for (int at = from; at < limit; at++) {
            char next = text.charAt(at);
            if (next == '{') {
                depth++;
            } else if ((next == '}' && --depth == 0) || (next == ';' && depth == 0)) {
                return at + 1;
            }
        }
        return from;
    }

    /** Then nothing uses its result. */
    private static boolean isStatement(String text, MatchResult call) {
        String before =
                text.substring(Math.max(0, call.start() - 200), call.start()).stripTrailing();
        String line = before.substring(before.lastIndexOf('\n') + 1).strip();
        return before.matches("(?s).*([;{})]|\\belse)")
                ? !line.startsWith("#define") && !line.matches(".*\\((u?int|u?long|size_t)\\)")
                : line.matches("#\\s*(if|el|endif).*");
    }

    private static long lineOf(String text, int position) {
        return 1 + text.chars().limit(position).filter(each -> each == '\n').count();
    }
}

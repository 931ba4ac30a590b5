package io.clpulse.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes results so that a failure is noticed, and a file appears whole or not at all. */
public final class OutputFile {
    private OutputFile() {}

    public interface Content<T> {
        void writeTo(T target) throws IOException;
    }

    /** A null file is standard output. */
    public static void writeText(@Nullable Path file, Content<PrintWriter> content) {
        if (file != null) {
            writeFile(file, draft -> {
                try (PrintWriter out = new PrintWriter(draft.toFile(), UTF_8)) {
                    content.writeTo(out);
                    requireWritten(out);
                }
            });
            return;
        }
        try {
            content.writeTo(Terminal.out());
            requireWritten(Terminal.out());
        } catch (IOException e) {
            throw new EnvironmentException("cannot write to standard output: its reader left, or the disk is full.", e);
        }
    }

    public static void writeFile(Path file, Content<Path> content) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new InputException(file + " is a folder or a device. Name a file with --out.");
        }
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file;
            Path draft = Files.createFile(target.resolveSibling(".clpulse-" + UUID.randomUUID()));
            draft.toFile().deleteOnExit();
            content.writeTo(draft);
            Files.move(draft, target, ATOMIC_MOVE);
        } catch (IOException e) {
            throw Problems.cannotWrite(file, e);
        }
    }

    /** A PrintWriter keeps its failures to itself until it is asked. */
    public static void requireWritten(PrintWriter out) throws IOException {
        if (out.checkError()) {
            throw new IOException("the write failed");
        }
    }
}

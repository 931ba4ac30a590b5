package io.clpulse.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clpulse.cli.terminal.OutputFile;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where one report goes.
 *
 * @param shared others write there too, so the report is added to what it holds
 */
record ReportFile(Path path, boolean shared) {
    /** Makes sure that the file can be written, and removes what an earlier command left in it. */
    static ReportFile claim(String option, Path file, boolean shared) {
        if (file.toString().isEmpty()) {
            throw new InputException(option + " takes a file, and was given an empty name. Is a variable unset?");
        }
        if (Files.isDirectory(file)) {
            throw new InputException("%s takes a file, and %s is a folder.".formatted(option, file));
        }
        Path absolute = file.toAbsolutePath();
        boolean stream = (Files.exists(file) && !Files.isRegularFile(file))
                || absolute.toString().matches("/dev/std(out|err)|/(dev|proc/\\w+)/fd/\\d+");
        try {
            if (!stream) {
                new FileWriter(file.toFile(), UTF_8, true).close();
            }
            if (shared || stream) {
                return new ReportFile(file, true);
            }
            Path real = file.toRealPath();
            Files.delete(real);
            return new ReportFile(real, false);
        } catch (IOException e) {
            throw Problems.cannotWrite(file, e);
        }
    }

    long bytesHeld() {
        return shared ? path.toFile().length() : 0;
    }

    void write(OutputFile.Content<PrintWriter> content) {
        if (!shared) {
            OutputFile.writeText(path, content);
            return;
        }
        boolean follows = bytesHeld() > 0;
        try (PrintWriter out = new PrintWriter(new FileWriter(path.toFile(), UTF_8, true))) {
            out.print(follows ? "\n" : "");
            content.writeTo(out);
            OutputFile.requireWritten(out);
        } catch (IOException e) {
            throw Problems.cannotWrite(path, e);
        }
    }
}

package io.clpulse.executor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks ctest for a build folder's tests. */
final class CtestListing {
    private static final Pattern JSON_START = Pattern.compile("^\\{\\s*\"", Pattern.MULTILINE);
    private static final int MOST_QUOTED = 2000;

    private CtestListing() {}

    static List<String> command(SourceSettings settings, String... options) {
        List<String> command = new ArrayList<>(List.of("ctest"));
        if (settings.buildConfig() != null) {
            command.addAll(List.of("-C", settings.buildConfig()));
        }
        command.addAll(List.of(options));
        return command;
    }

    /** The array of tests. Messages of the project's scripts can come before it. */
    static JsonNode tests(Path folder, SourceSettings settings) {
        String output = ask(folder, settings);
        Matcher start = JSON_START.matcher(output);
        while (start.find()) {
            JsonNode tests = parse(output.substring(start.start())).path("tests");
            if (tests.isArray()) {
                return tests;
            }
        }
        throw new InputException("%s: ctest lists no tests as JSON, which needs CMake 3.14. It said: %s"
                .formatted(folder, excerpt(output)));
    }

    private static JsonNode parse(String json) {
        ObjectMapper mapper = new ObjectMapper();
        try {
            return mapper.readTree(json);
        } catch (JsonProcessingException e) {
            return mapper.missingNode();
        }
    }

    private static String ask(Path folder, SourceSettings settings) {
        try {
            Path errors = Files.createTempFile("clpulse-ctest", null);
            try {
                ProcessBuilder builder = new ProcessBuilder(command(settings, "--show-only=json-v1"))
                        .directory(folder.toFile())
                        .redirectError(errors.toFile());
                settings.variables().applyTo(builder.environment());
                Process ctest = builder.start();
                ctest.getOutputStream().close();
                String output = new String(ctest.getInputStream().readAllBytes(), UTF_8);
                int status = ctest.onExit().join().exitValue();
                String complaints = new String(Files.readAllBytes(errors), UTF_8);
                // After an error in a script, ctest can list the tests that came before it.
                if (status != 0 || complaints.contains("CMake Error")) {
                    throw new InputException(
                            "%s: ctest cannot list the tests. It said: %s".formatted(folder, excerpt(complaints)));
                }
                return output;
            } finally {
                Files.deleteIfExists(errors);
            }
        } catch (IOException e) {
            throw new EnvironmentException(
                    "cannot run ctest in %s: %s. Install CMake, and put it on PATH."
                            .formatted(folder, Problems.reason(e)),
                    e);
        }
    }

    private static String excerpt(String text) {
        return text.substring(0, Math.min(text.length(), MOST_QUOTED)).strip().replaceAll("\\s+", " ");
    }
}

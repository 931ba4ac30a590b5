package io.clpulse.cli.questions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.clpulse.query.questions.ArchiveFixture;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs commands on the test's archive, inside this process. */
abstract class CommandFixture extends ArchiveFixture {
    String run(Callable<Integer> command, String... arguments) throws Exception {
        archive.database();
        StringWriter out = new StringWriter();
        new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out))
                .parseArgs(Stream.concat(Stream.of("--data", folder.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
        assertThat(command.call()).isZero();
        return out.toString();
    }

    JsonNode json(Callable<Integer> command, String... arguments) throws Exception {
        return new ObjectMapper()
                .readTree(run(
                        command,
                        Stream.concat(Stream.of(arguments), Stream.of("--format=json"))
                                .toArray(String[]::new)));
    }
}

package io.clpulse.executor.source;

import io.clpulse.executor.framework.TestCase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A program test of piglit's, for the JOCL workers. It is one test, with subtests. */
public record ProgramEntry(TestCase test, Path file) implements PlanEntry {
    private static final String TESTER = "bin/cl-program-tester";

    @Override
    public String name() {
        return test.name();
    }

    /** A profile that is read with variables has no such entries. */
    @Override
    public ProgramEntry within(String prefix, String scope, Variables outer) {
        return named(prefix + name());
    }

    /** The same test as a command, if the piglit that holds its file has been built. */
    public Optional<CommandEntry> inTester() {
        Path whole = file.toAbsolutePath();
        return Stream.iterate(whole.getParent(), Objects::nonNull, Path::getParent)
                .filter(root -> Files.isExecutable(root.resolve(TESTER)))
                .findFirst()
                .map(root -> new CommandEntry(
                        name(),
                        List.of(root.resolve(TESTER).toString(), whole.toString()),
                        root,
                        Variables.NONE,
                        null,
                        null,
                        Ordering.FREE,
                        CommandEntry.Reading.PIGLIT,
                        PiglitReferee::new,
                        null,
                        List.of()));
    }

    ProgramEntry named(String name) {
        return new ProgramEntry(
                new TestCase(name, test.body(), test.mode(), test.mark(), test.timed(), test.passes()), file);
    }
}

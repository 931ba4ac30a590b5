package io.clpulse.executor.source;

import io.clpulse.executor.framework.TestCase;
import java.nio.file.Path;

/** A program test of piglit's, for the JOCL workers. It is one test, with subtests. */
public record ProgramEntry(TestCase test, Path file) implements PlanEntry {
    @Override
    public String name() {
        return test.name();
    }

    /** A profile that is read with variables has no such entries. */
    @Override
    public ProgramEntry within(String prefix, String scope, Variables outer) {
        return named(prefix + name());
    }

    ProgramEntry named(String name) {
        return new ProgramEntry(
                new TestCase(name, test.body(), test.mode(), test.mark(), test.timed(), test.passes()), file);
    }
}

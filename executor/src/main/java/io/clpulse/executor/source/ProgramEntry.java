package io.clpulse.executor.source;

import io.clpulse.executor.framework.TestCase;
import java.nio.file.Path;

/** A program test of piglit's, for the JOCL workers. It is one test, with subtests. */
public record ProgramEntry(TestCase test, Path file) implements PlanEntry {
    @Override
    public String name() {
        return test.name();
    }
}

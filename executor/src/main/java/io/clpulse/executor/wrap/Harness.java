package io.clpulse.executor.wrap;

import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.read.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A kind of test program that can list its tests and run a chosen few. */
sealed interface Harness permits GoogleTest, Cts, Pytest {
    /** By the program's output. */
    static Optional<Harness> of(Format format, Program program) {
        return switch (format) {
            case GTEST -> Optional.of(new GoogleTest(program, program.environment()));
            case CTS -> Optional.of(new Cts(program));
            case PYTEST -> Optional.of(new Pytest(program));
            default -> Optional.empty();
        };
    }

    /** By the program's file, before it has run. */
    static Optional<Harness> of(Program program) throws IOException {
        if (Pytest.firstOwnArgument(program).isPresent()) {
            return of(Format.PYTEST, program);
        }
        if (program.mentions(GoogleTest.SIGNS)) {
            return of(Format.GTEST, program);
        }
        return program.mentions(Cts.SIGNS) ? of(Format.CTS, program) : Optional.empty();
    }

    /** Lets a harness that takes a plug-in write into the pipe that the process prints into. */
    static void equip(ProcessBuilder builder, Path pipe) throws IOException {
        PytestPlugin.addTo(builder, pipe);
    }

    Program program();

    /** Whether it can be asked for a listing, and for chosen tests. */
    default boolean canSelect() throws IOException {
        return program().takesArguments();
    }

    /** What the user's command says about the run, given the tests that are known to exist. */
    TestCommand command(Predicate<String> isTest);

    Invocation listing();

    /** A text that shows a program to be running its tests when it was asked to list them. */
    String signOfRunning();

    /** The tests that the user's command runs, given what {@link #listing} printed. */
    Suite suite(String listing);

    /** A shell command that runs this test alone, if there is one. */
    Optional<String> rerun(String test, Predicate<String> hasRun) throws IOException;

    /** Runs some of a suite's tests. */
    interface Selector {
        Invocation select(List<String> tests, int times);
    }
}

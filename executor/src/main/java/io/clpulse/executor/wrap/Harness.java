package io.clpulse.executor.wrap;

import io.clpulse.ingest.command.TestCommand;
import io.clpulse.ingest.read.Format;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A kind of test program that can list its tests and run a chosen few. */
sealed interface Harness permits GoogleTest, Cts {
    /** By the program's output. */
    static Optional<Harness> of(Format format, Program program) {
        return switch (format) {
            case GTEST -> Optional.of(new GoogleTest(program, System.getenv()));
            case CTS -> Optional.of(new Cts(program));
            default -> Optional.empty();
        };
    }

    /** By the program's file, before it has run. */
    static Optional<Harness> of(Program program) throws IOException {
        if (program.mentions(GoogleTest.SIGNS)) {
            return of(Format.GTEST, program);
        }
        return program.mentions(Cts.SIGNS) ? of(Format.CTS, program) : Optional.empty();
    }

    /** What the user's command says about the run, given the tests that are known to exist. */
    TestCommand command(Predicate<String> isTest);

    Invocation listing();

    /** A text that shows a program to be running its tests when it was asked to list them. */
    String signOfRunning();

    /** The tests that the user's command runs, given what {@link #listing} printed. */
    Suite suite(String listing);

    /** Runs some of a suite's tests. */
    interface Selector {
        Invocation select(List<String> tests, int times);
    }
}

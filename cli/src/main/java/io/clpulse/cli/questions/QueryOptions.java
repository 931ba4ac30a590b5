package io.clpulse.cli.questions;

import static io.clpulse.cli.terminal.TerminalText.count;

import io.clpulse.cli.source.SourceOptions;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Scope;
import io.clpulse.schemas.Lane;
import io.clpulse.schemas.problem.InputException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The archive or server, and the lanes in it, that a question is about. */
final class QueryOptions {
    private static final int NAMES_SHOWN = 8;

    @Mixin
    SourceOptions source = new SourceOptions();

    @Option(names = "--suite", paramLabel = "NAME", description = "Only this suite. Part of the name will do.")
    @Nullable
    String suite;

    @Option(names = "--device", paramLabel = "NAME", description = "Only this device. Part of the name will do.")
    @Nullable
    String device;

    Questions open() {
        return source.open();
    }

    /** A name that fits no run is refused, so that a typing error cannot pass for good news. */
    Scope scope(Questions questions) {
        if (suite == null && device == null) {
            return Scope.ALL;
        }
        List<Lane> lanes = questions.laneNames();
        if (lanes.isEmpty()) {
            throw Scope.ALL.withoutRuns();
        }
        String wholeSuite = wholeName("suite", suite, lanes, Lane::suite);
        List<Lane> ofSuite = lanes.stream()
                .filter(lane -> wholeSuite == null || lane.suite().equals(wholeSuite))
                .toList();
        return new Scope(wholeSuite, wholeName("device", device, ofSuite, Lane::device));
    }

    private static @Nullable String wholeName(
            String label, @Nullable String given, List<Lane> lanes, Function<Lane, String> field) {
        List<String> names = lanes.stream().map(field).distinct().sorted().toList();
        if (given == null || names.contains(given)) {
            return given;
        }
        List<String> fitting = names.stream()
                .filter(name -> name.toLowerCase(Locale.ROOT).contains(given.toLowerCase(Locale.ROOT)))
                .toList();
        if (fitting.size() == 1) {
            return fitting.get(0);
        }
        List<String> choices = fitting.isEmpty() ? names : fitting;
        throw new InputException("--%s %s fits %s; choose from: %s%s"
                .formatted(
                        label,
                        given,
                        fitting.isEmpty() ? "no run" : count(fitting.size(), label),
                        String.join("; ", choices.subList(0, Math.min(choices.size(), NAMES_SHOWN))),
                        choices.size() > NAMES_SHOWN ? "; ..." : ""));
    }
}

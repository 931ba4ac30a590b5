package io.clpulse.cli.questions;

import io.clpulse.cli.config.OptionDefaults;
import io.clpulse.cli.options.ServerChoice;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.query.questions.AlertDecision;
import io.clpulse.query.questions.Found;
import io.clpulse.query.questions.Questions;
import io.clpulse.query.questions.Slice;
import io.clpulse.query.questions.StoredAlert;
import io.clpulse.query.questions.StoredAlert.State;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.avro.AlertKind;
import io.clpulse.schemas.problem.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Its actions are words and not subcommands, so that an option means the same before them as after. */
@Command(
        description = "List, acknowledge and mute alerts, or send a sample.",
        customSynopsis = {
            "clpulse alerts [OPTIONS]                  list those not resolved",
            "       clpulse alerts show ID...                 describe them, with their tests",
            "       clpulse alerts ack ID...                  silence them until they resolve",
            "       clpulse alerts mute ID... --until WHEN    silence them until a date",
            "       clpulse alerts clear ID...                take back an ack or a mute",
            "       clpulse alerts test [RECEIVER...]         send a sample to the config file's receivers"
        })
public final class AlertsCommand implements Callable<Integer> {
    private static final int ROWS_SHOWN = 50;

    enum Action {
        LIST,
        SHOW,
        ACK,
        MUTE,
        CLEAR,
        TEST
    }

    @Spec
    CommandSpec spec = CommandSpec.create();

    @Mixin
    QueryOptions query = new QueryOptions();

    @Mixin
    AnswerOptions answer = new AnswerOptions();

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "ACTION",
            description = "list (the default), show, ack, mute, clear or test.")
    Action action = Action.LIST;

    @Parameters(
            index = "1..*",
            paramLabel = "ID",
            description = "An alert's id or the start of it; for test, a receiver's name.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "List only open, acknowledged, muted or resolved alerts.")
    Set<State> states = EnumSet.noneOf(State.class);

    @Option(names = "--all", description = "List resolved alerts too.")
    boolean all;

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            split = ",",
            description = "List only new_failure, new_flake, slowdown, device_slowdown, missing_tests, run_lost,"
                    + " unplaced_run or fallback.")
    Set<AlertKind> kinds = EnumSet.noneOf(AlertKind.class);

    @Option(
            names = "--until",
            paramLabel = "WHEN",
            description = "The end of a mute: 2030-01-31, 2030-01-31T09:00Z, 12h, 3d or 2w.")
    @Nullable
    String until;

    @Option(names = "--note", paramLabel = "TEXT", description = "Why, for whoever looks at the alert next.")
    @Nullable
    String note;

    @Override
    public Integer call() throws InterruptedException {
        checkUsage();
        if (action == Action.TEST) {
            return new SampleDelivery(OptionDefaults.configOf(spec), answer).send(names);
        }
        try (Questions questions = query.open()) {

            switch (action) {
                case SHOW -> show(questions);
                case ACK -> act(questions, AlertDecision.Kind.ACK, null);
                case MUTE -> act(questions, AlertDecision.Kind.MUTE, muteEnd());
                case CLEAR -> act(questions, AlertDecision.Kind.CLEAR, null);
                default ->
                    print(questions.alerts(
                            query.scope(questions), wantedStates(), kinds, Slice.first(answer.limit(ROWS_SHOWN))));
            }
        }
        return ExitStatus.OK;
    }

    private void checkUsage() {
        if (action == Action.LIST && !names.isEmpty()) {
            throw new InputException("list takes no id; use clpulse alerts show ID");
        }
        if (action != Action.LIST && action != Action.TEST && names.isEmpty()) {
            throw new InputException(Names.of(action) + " needs an alert's id; clpulse alerts lists them");
        }
        if (action != Action.MUTE && spec.commandLine().getParseResult().hasMatchedOption("--until")) {
            throw new InputException("only a mute ends at a given time; use clpulse alerts mute ID --until WHEN");
        }
        if (action == Action.TEST && ServerChoice.isFlag(spec)) {
            throw new InputException(
                    "test sends from this machine to the receivers of its config file; run it on the server's, without --server");
        }
        if (kinds.contains(AlertKind.SPEEDUP)) {
            throw new InputException("a speed-up is no alert; clpulse timing shows them");
        }
    }

    private Set<State> wantedStates() {
        if (!states.isEmpty()) {
            return states;
        }
        return all ? EnumSet.allOf(State.class) : StoredAlert.UNRESOLVED;
    }

    private Instant muteEnd() {
        if (until == null) {
            throw new InputException("mute needs an end, such as --until 2w; ack silences an alert until it resolves");
        }
        return MuteEnd.parse(until, Instant.now());
    }

    private void show(Questions questions) {
        List<StoredAlert> found = find(questions, answer.limit(ROWS_SHOWN));
        answer.print(() -> AlertsView.COLUMNS.table(found), () -> AlertsView.inFull(found, questions, query, answer));
    }

    /** Changes nothing unless every id is right. */
    private void act(Questions questions, AlertDecision.Kind taken, @Nullable Instant end) {
        List<StoredAlert> found = find(questions, 0);
        for (StoredAlert alert : found) {
            if (taken == AlertDecision.Kind.ACK && alert.state() == State.RESOLVED) {
                throw new InputException(
                        "alert " + alert.alertId() + " is resolved, so there is nothing to acknowledge");
            }
        }
        query.source.store(
                new AlertDecision(found.stream().map(StoredAlert::alertId).toList(), taken, end, note));
        print(new Found<>(find(questions, 0), found.size()));
    }

    private List<StoredAlert> find(Questions questions, int mostTests) {
        return names.stream()
                .map(name -> questions.findAlert(name, mostTests))
                .distinct()
                .toList();
    }

    private void print(Found<StoredAlert> found) {
        answer.print(() -> AlertsView.COLUMNS.table(found.listed()), () -> AlertsView.list(found));
    }
}

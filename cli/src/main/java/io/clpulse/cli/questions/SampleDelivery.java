package io.clpulse.cli.questions;

import static io.clpulse.cli.questions.document.Document.row;

import io.clpulse.cli.config.ConfigFile;
import io.clpulse.cli.process.ExitStatus;
import io.clpulse.cli.questions.document.Document;
import io.clpulse.processors.notify.DeliveryException;
import io.clpulse.processors.notify.NotifyConfig;
import io.clpulse.processors.notify.Receiver;
import io.clpulse.processors.notify.ReceiverClient;
import io.clpulse.schemas.Names;
import io.clpulse.schemas.problem.InputException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a sample alert to receivers, once and whatever the routes say. */
final class SampleDelivery {
    private static final Columns<Attempt> COLUMNS = new Columns<Attempt>()
            .add("receiver", attempt -> attempt.receiver().name())
            .add("type", attempt -> attempt.receiver().type())
            .add("delivered", attempt -> attempt.problem() == null)
            .add("problem", Attempt::problem);

    private final ConfigFile file;
    private final AnswerOptions answer;

    private record Attempt(Receiver receiver, @Nullable String problem) {}

    SampleDelivery(ConfigFile file, AnswerOptions answer) {
        this.file = file;
        this.answer = answer;
    }

    /** To all receivers when no name is given. Returns the exit status. */
    int send(List<String> names) throws InterruptedException {
        NotifyConfig config = file.notifications();
        List<Attempt> attempts = new ArrayList<>();
        for (Receiver receiver : chosen(config, names)) {
            try {
                new ReceiverClient(receiver, Clock.systemUTC()).sendSample(config.pageUrl());
                attempts.add(new Attempt(receiver, null));
            } catch (DeliveryException e) {
                attempts.add(new Attempt(receiver, e.getMessage()));
            }
        }
        answer.print(() -> COLUMNS.table(attempts), () -> document(attempts));
        return attempts.stream().allMatch(attempt -> attempt.problem() == null)
                ? ExitStatus.OK
                : ExitStatus.ENVIRONMENT;
    }

    private List<Receiver> chosen(NotifyConfig config, List<String> names) {
        List<String> known = config.receivers().stream().map(Receiver::name).toList();
        if (known.isEmpty()) {
            throw new InputException("there is no receiver to send to; add one under receivers in " + file.path());
        }
        for (String name : names) {
            if (!known.contains(name)) {
                throw new InputException(
                        "%s has no receiver %s; choose from %s".formatted(file.path(), name, String.join(", ", known)));
            }
        }
        return config.receivers().stream()
                .filter(receiver -> names.isEmpty() || names.contains(receiver.name()))
                .toList();
    }

    private static Document document(List<Attempt> attempts) {
        Document document = new Document();
        document.table(
                List.of("receiver", "type", "result"),
                attempts.stream()
                        .map(attempt -> row(
                                attempt.receiver().name(),
                                Names.of(attempt.receiver().type()),
                                attempt.problem() == null ? "delivered" : "failed: " + attempt.problem()))
                        .toList());
        return document;
    }
}

package io.clpulse.query.archive;

import io.clpulse.query.questions.AlertDecision;
import io.clpulse.storage.AlertAction;
import io.clpulse.storage.Archive;

/** Stores what people do about alerts. */
public final class AlertDecisions {
    private AlertDecisions() {}

    public static void store(Archive archive, AlertDecision decision) {
        AlertAction action =
                switch (decision.kind()) {
                    case ACK -> AlertAction.ACK;
                    case MUTE -> AlertAction.MUTE;
                    case CLEAR -> AlertAction.CLEAR;
                };
        archive.recordAlertAction(decision.alertIds(), action, decision.until(), decision.note());
    }
}

package io.clpulse.cli.amend;

import io.clpulse.cli.process.Logging;
import io.clpulse.ingest.delivery.Handover;
import io.clpulse.query.amend.Amended;
import io.clpulse.query.amend.Amender;
import io.clpulse.query.archive.ArchiveSites;
import io.clpulse.schemas.problem.EnvironmentException;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.server.pipeline.CommandPipeline;
import io.clpulse.server.pipeline.PipelineSettings;
import io.clpulse.storage.Archive;
import io.clpulse.storage.Database;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Amends a data folder's archive, and runs the folder's pipeline for the replay unless another process does. */
record FolderAmendments(PipelineSettings settings, Database database, Duration patience) {
    Amended make(Function<Amender, Amended> amendment) {
        Amender amender =
                new Amender(Archive.open(ArchiveSites.of(settings.folder())), database, settings.labelRules());
        Amended amended = amendment.apply(amender);
        Optional<String> obstacle = amender.isReplayed(amended) ? Optional.empty() : replay(amender, amended);
        if (obstacle.isPresent()) {
            throw new EnvironmentException(
                    obstacle.get() + " The change is stored, and alerts follow it when the pipeline next runs.");
        }
        return amended;
    }

    private Optional<String> replay(Amender amender, Amended amended) {
        Logging.echoDeliveryWarnings();
        try {
            CommandPipeline.checkFolder(settings);
        } catch (InputException folderInUse) {
            return Optional.of(String.valueOf(folderInUse.getMessage()));
        }
        try (Handover pipeline = new Handover(settings.folder(), new CommandPipeline(settings))) {
            return pipeline.obstacleTo(() -> amender.isReplayed(amended), patience);
        }
    }
}

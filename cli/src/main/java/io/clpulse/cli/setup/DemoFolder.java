package io.clpulse.cli.setup;

import io.clpulse.ingest.delivery.DataFolder;
import io.clpulse.ingest.publish.SpoolAddress;
import io.clpulse.schemas.problem.InputException;
import io.clpulse.schemas.problem.Problems;
import io.clpulse.server.pipeline.FolderLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** The demo's own data folder, which starts empty each time. */
final class DemoFolder {
    private static final String MARK = "DEMO.txt";

    private DemoFolder() {}

    /** Empties only a folder that an earlier demo made and has left. */
    static DataFolder renew(Path root) {
        DataFolder folder = DataFolder.at(root);
        try {
            if (Files.exists(root.resolve(MARK))) {
                try (FolderLock lock = new FolderLock(folder, new FolderLock.Holder(SpoolAddress.LOCAL, false))) {
                    if (!lock.tryHold()) {
                        throw new InputException(
                                "another clpulse is using %s. Stop it, or give --data another folder.".formatted(root));
                    }
                }
                PathUtils.cleanDirectory(root.toRealPath());
            } else if (Files.exists(root) && !(Files.isDirectory(root) && PathUtils.isEmptyDirectory(root))) {
                throw new InputException(root + " holds something other than a demo. Give --data another folder.");
            }
            folder.prepare();
            Files.writeString(root.resolve(MARK), "Pretend revisions. 'clpulse demo' empties this folder.\n");
        } catch (IOException e) {
            throw Problems.cannotWrite(root, e);
        }
        return folder;
    }
}

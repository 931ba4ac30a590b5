package io.clpulse.query.questions;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty archive. */
public abstract class ArchiveFixture {
    @TempDir
    protected Path folder;

    protected TestArchive archive;

    @BeforeEach
    void openArchive() {
        archive = new TestArchive(folder);
    }

    @AfterEach
    void closeArchive() {
        archive.close();
    }
}

package io.clpulse.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import io.clpulse.cli.archive.ExportCommand;
import io.clpulse.cli.archive.RunsCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The import rules of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("io.clpulse");

    @Test
    void aModuleUsesOnlyTheModulesBelowIt() {
        Map<String, String> uses = Map.of(
                "schemas",
                "schemas",
                "ingest",
                "schemas",
                "executor",
                "schemas ingest",
                "processors",
                "schemas",
                "storage",
                "schemas",
                "iceberg",
                "schemas storage",
                "query",
                "schemas ingest processors storage",
                "server",
                "schemas ingest processors storage iceberg query",
                "cli",
                "schemas ingest executor processors storage iceberg query server");
        LayeredArchitecture modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (String module : uses.keySet()) {
            modules = modules.layer(module).definedBy("io.clpulse." + module + "..");
        }
        for (String module : uses.keySet()) {
            modules = modules.whereLayer(module)
                    .mayOnlyAccessLayers(uses.get(module).split(" "));
        }
        modules.check(CLASSES);
    }

    @Test
    void analysisImportsNeitherKafkaNorVertx() {
        noClasses()
                .that()
                .resideInAnyPackage("io.clpulse.processors..", "io.clpulse.storage..", "io.clpulse.executor..")
                .and()
                .resideOutsideOfPackage("io.clpulse.processors.kafka")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "io.vertx..")
                .check(CLASSES);
    }

    /** The page's table is the rule. A package that it does not list may use only schemas and ingest. */
    @Test
    void eachPackageOfTheCommandLineUsesWhatThePageAllowsAndNoMore() throws IOException {
        String page = Files.readString(Path.of("../docs/architecture.md"));
        Map<String, Set<String>> stated = new TreeMap<>();
        page.substring(page.indexOf("| Package of `cli` |"))
                .lines()
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .forEach(line -> {
                    String[] cells = line.replace("`", "").split("\\s*\\|\\s*");
                    Stream.of(cells[1].split(", "))
                            .forEach(name ->
                                    stated.put(name, new TreeSet<>(List.of(cells[cells.length - 1].split(", ")))));
                });
        Map<String, Set<String>> used = new TreeMap<>();
        for (JavaClass user : CLASSES.that(resideInAnyPackage("io.clpulse.cli.."))) {
            String name = (user.getPackageName() + ".cli").split("\\.")[3];
            user.getDirectDependenciesFromSelf().stream()
                    .map(dependency ->
                            dependency.getTargetClass().getBaseComponentType().getPackageName())
                    .filter(target -> target.matches("io\\.clpulse\\.(?!schemas|ingest|cli).*"))
                    .forEach(target -> used.computeIfAbsent(name, absent -> new TreeSet<>())
                            .add(target.split("\\.")[2]));
        }

        assertThat(used).isEqualTo(stated);
    }

    @Test
    void theCommandLineTalksToNeitherKafkaNorVertxItself() {
        noClasses()
                .that()
                .resideInAPackage("io.clpulse.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "io.vertx..", "java.sql..")
                .check(CLASSES);
    }

    @Test
    void oneClassOfDeliveryNeedsTheFullPackage() {
        noClasses()
                .that()
                .resideInAPackage("io.clpulse.cli.delivery")
                .and()
                .doNotHaveSimpleName("PipelineDelivery")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.clpulse.server..", "io.clpulse.query..", "io.clpulse.storage..", "io.clpulse.iceberg..")
                .check(CLASSES);
    }

    @Test
    void questionsAndReportsNeedNoArchiveSoTheSlimExecutorHasThem() {
        noClasses()
                .that(resideInAnyPackage(
                                "io.clpulse.query.questions",
                                "io.clpulse.query.remote",
                                "io.clpulse.cli.questions..",
                                "io.clpulse.cli.report",
                                "io.clpulse.cli.source")
                        .or(belongToAnyOf(RunsCommand.class, ExportCommand.class)))
                .and()
                .doNotHaveSimpleName("LocalArchive")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.clpulse.server..",
                        "io.clpulse.storage..",
                        "io.clpulse.iceberg..",
                        "io.clpulse.query.archive",
                        "io.clpulse.query.gate",
                        "io.clpulse.query.history",
                        "io.vertx..",
                        "io.micrometer..")
                .check(CLASSES);
    }

    @Test
    void eachNativeOrHeavyLibraryStaysInItsModule() {
        Map.of(
                        "org.jocl..",
                        "io.clpulse.executor..",
                        "org.duckdb..",
                        "io.clpulse.storage..",
                        "org.apache.parquet..",
                        "io.clpulse.storage..",
                        "org.apache.iceberg..",
                        "io.clpulse.iceberg..",
                        "kafka.server..",
                        "io.clpulse.server.broker",
                        "picocli..",
                        "io.clpulse.cli..")
                .forEach((library, home) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(home)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CLASSES.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    @Test
    void freeSpaceIsNotAskedOfTheMountTable() {
        noClasses()
                .should()
                .callMethod(Files.class, "getFileStore", Path.class)
                .because("it fails in a chroot, where File.getUsableSpace works")
                .check(CLASSES);
    }

    @Test
    void theCommandLinesPackagesFormNoCycle() {
        slices().matching("io.clpulse.cli.(*)..").should().beFreeOfCycles().check(CLASSES);
    }
}

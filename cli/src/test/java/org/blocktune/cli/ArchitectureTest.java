package org.blocktune.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each module must not know; docs/architecture.md has the table. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("org.blocktune");

    @ParameterizedTest
    @CsvSource({
        "optimizer.., mpi.. java.nio.file.. java.nio.channels.. java.net.. java.time.. .transport.. .worker.. .coordinator.. .cli..",
        "transport.., .storage.. .optimizer.. .worker.. .coordinator.. .cli.. smile..",
        "worker.., mpi.. .optimizer.. .coordinator.. .cli.. smile.. io.jenetics..",
        "coordinator.., mpi.. .transport.mpi.. .worker.. .cli.. smile.. io.jenetics..",
        "coordinator.core.., java.nio.. java.net.. java.time.. java.util.concurrent.. .storage..",
        "model.state.., java.nio.. java.net.. java.time.. java.util.concurrent.. .storage.. .coordinator.core..",
        "cli.., mpi.. .transport.mpi.. .examples.. smile.. io.jenetics.. org.apache.commons.math3..",
        "examples.., .optimizer.. .transport.. .coordinator.. .cli.. .worker.*.."
    })
    void aPackageDoesNotKnow(String own, String forbidden) {
        String[] packages = Stream.of(forbidden.split(" "))
                .map(name -> name.startsWith(".") ? "org.blocktune" + name : name)
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("org.blocktune." + own)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages)
                .check(CLASSES);
    }

    @Test
    void onlyItsTransportAndAnExampleThatUnwrapsKnowMpi() {
        noClasses()
                .that()
                .resideOutsideOfPackages("org.blocktune.transport.mpi..", "org.blocktune.examples.lattice..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("mpi..", "com.sun.jna..")
                .check(CLASSES);
    }

    @Test
    void theOptimizerAndTheCoreTouchNoClockAndNoFile() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "org.blocktune.optimizer..", "org.blocktune.coordinator.core..", "org.blocktune.model.state..")
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are files", (JavaClass type) -> type.getName().matches("java\\.io\\.(RandomAccess)?File.*")))
                .check(CLASSES);
    }
}

package org.cep.bench;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String CORE = "org.cep.core..";

    /** A package may use those of the rows above its own. */
    private static final List<List<String>> CORE_ORDER = List.of(
            List.of("wire", "alarm"),
            List.of("frame"),
            List.of("bypass", "crypto"),
            List.of("envelope"),
            List.of("directory"),
            List.of("control"),
            List.of("plan"),
            List.of("keys"),
            List.of("table", "session"),
            List.of("handshake", "meter"),
            List.of("keying"),
            List.of("datapath"));

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("org.cep.core", "org.cep.host", "org.cep.appliance", "org.cep.authority");

    @Test
    void corePackagesDependOnlyOnThoseBeforeThem() {
        List<String> earlier = new ArrayList<>();
        for (List<String> row : CORE_ORDER) {
            List<String> packages =
                    row.stream().map(name -> "org.cep.core." + name + "..").toList();
            for (String own : packages) {
                String[] allowed =
                        Stream.concat(earlier.stream(), Stream.of(own)).toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(own)
                        .should()
                        .dependOnClassesThat(resideInAnyPackage("org.cep..")
                                .and(resideInAnyPackage(allowed).negate()))
                        .check(PRODUCT);
            }
            earlier.addAll(packages);
        }
        classes()
                .that()
                .resideInAPackage(CORE)
                .should()
                .resideInAnyPackage(earlier.toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void coreUsesNoSocketsThreadsFilesOrClocks() {
        noClasses()
                .that()
                .resideInAPackage(CORE)
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "java.io..",
                                "java.net..",
                                "java.nio.channels..",
                                "java.nio.file..",
                                "java.sql..",
                                "java.lang.foreign..",
                                "java.time..",
                                "java.util.concurrent",
                                "java.util.concurrent.locks",
                                "java.util.logging..",
                                "io.netty..")
                        .or(belongToAnyOf(Thread.class, Runtime.class, ProcessBuilder.class))
                        .or(nameMatching("java\\.util\\.(Date|Calendar|Timer)"))
                        .and(nameMatching(
                                        ".*\\.(Inet[46]?Address|UnknownHostException|Duration|Executor|ConcurrentLinkedQueue|TimeUnit)")
                                .negate()))
                .check(PRODUCT);
    }

    @Test
    void coreAsksTheSystemForNeitherTheTimeNorAName() {
        Pattern forbidden = Pattern.compile(
                "java\\.lang\\.System\\.(?!arraycopy).*|java\\.net\\.Inet\\w+\\.(get(All)?ByName|get(Canonical)?HostName|getLocalHost|isReachable)\\(.*|java\\.util\\..*\\.(parallel|parallelStream)\\(.*");
        noClasses()
                .that()
                .resideInAPackage(CORE)
                .should()
                .accessTargetWhere(describe(
                        "the host",
                        access -> forbidden
                                .matcher(access.getTarget().getFullName())
                                .matches()))
                .check(PRODUCT);
    }

    @Test
    void onlyTheCryptoPackageKnowsAProvider() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.cep.core.crypto..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("org.bouncycastle..", "javax.crypto..", "java.security..")
                        .and(belongToAnyOf(SecureRandom.class).negate()))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"appliance, authority", "authority, appliance", "host, appliance", "host, authority"})
    void programsKnowNeitherEachOtherNorTheBench(String module, String other) {
        noClasses()
                .that()
                .resideInAPackage("org.cep." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.cep." + other + "..", "org.cep.bench..")
                .check(PRODUCT);
    }
}

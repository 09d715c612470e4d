package org.cep.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.cep.bench.lab.Invocation;
import org.junit.jupiter.api.Test;

class LauncherTest {
    private static final Path SCRIPT = Path.of(System.getProperty("cep.root"), "cep-core/host/src/main/sh/jdk.sh");
    private static final Pattern DIRECTIVE =
            Pattern.compile("-XX:CompileCommand=\\w+,([\\w.*]+)::([\\w*]+)(,[\\d.]+)?");

    /** With a page of 2 MiB for each core, or one that is over 5 % of the soft limit, an idle collector may never rest. */
    @Test
    void newObjectsOfAnIdleCepAreTooFewToStartACollection() {
        String flags = runFlags();
        double page = 2 << 20;

        assertThat(value(flags, "MaxHeapSize") * value(flags, "ZFragmentationLimit") / 100)
                .isLessThan(2 * page);
        assertThat(value(flags, "SoftMaxHeapSize")).isGreaterThan(20 * page);
    }

    private static double value(String flags, String name) {
        return Double.parseDouble(flags.replaceFirst("(?s).* " + name + " += (\\S+).*", "$1"));
    }

    private static String runFlags() {
        return Invocation.of(
                        "bash",
                        "-c",
                        ". \"$0\"; \"$1\" \"${RUN[@]}\" -XX:ActiveProcessorCount=4 -XX:+PrintFlagsFinal -version",
                        SCRIPT,
                        Path.of(System.getProperty("java.home"), "bin/java"))
                .output();
    }

    /** A Pi 5 has four cores, and its kernel pretends to eight NUMA nodes. */
    @Test
    void memoryDoesNotGrowWithTheCoresOrTheNodes() {
        assertThat(runFlags())
                .containsPattern(" UseNUMA += false .*command line")
                .containsPattern(" CICompilerCount += 2 ")
                .containsPattern(" ConcGCThreads += 1 ");
    }

    /** The JVM takes a pattern that matches nothing in silence. */
    @Test
    void everyCompilerDirectiveMatchesAMethod() {

        List<String> directives = Invocation.of("bash", "-c", ". \"$0\"; printf '%s\\n' \"${RUN[@]}\"", SCRIPT)
                .output()
                .lines()
                .filter(flag -> flag.startsWith("-XX:CompileCommand=") && !flag.endsWith("=quiet"))
                .toList();
        List<JavaClass> classes = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages(
                                "org.cep.core",
                                "org.cep.host.linux",
                                "org.cep.appliance",
                                "sun.security.provider",
                                "com.sun.crypto",
                                "org.bouncycastle.crypto.macs")
                        .stream()
                        .toList();
        assertThat(directives).isNotEmpty().allSatisfy(directive -> {
            var parts = DIRECTIVE.matcher(directive);
            assertThat(parts.matches()).as(directive).isTrue();
            String pattern = parts.group(1).replace(".", "\\.").replace("*", ".*");
            assertThat(classes.stream()
                            .filter(type -> type.getName().matches(pattern))
                            .flatMap(type -> type.getMethods().stream())
                            .anyMatch(method -> List.of("*", method.getName()).contains(parts.group(2))))
                    .as(directive)
                    .isTrue();
        });
    }
}

package org.blocktune.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the archive as someone would who has nothing else: unpacked in a path with spaces, through a symbolic link. */
class ArchiveIT {
    private static Path home;
    /** A PATH with the launcher and the usual tools, but no MPI, no apt and no Maven. */
    private static Path bare;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack(@TempDir Path top) throws IOException {
        home = Files.createDirectory(top.resolve("my tools"));
        bare = Files.createDirectory(top.resolve("bare"));
        shell(top, Map.of("TARGET", Cli.ROOT.resolve("cli/target").toString()), 0, """
                tar -xf "$TARGET"/blocktune-*.tar.gz -C "my tools" --strip-components=1
                ln -s "../my tools/bin/blocktune" bare/
                for tool in bash sh env readlink setsid sed awk java javac; do ln -s "$(type -P $tool)" bare/; done
                """);
    }

    /** JUnit warns of each link that it has to delete itself. */
    @AfterAll
    static void removeLinks() throws IOException {
        shell(bare, Map.of(), 0, "rm ./*");
    }

    @Test
    void runsTheDigitsSweepUnderMpirun() throws IOException {
        Map<String, String> env = new HashMap<>(Cli.LOCAL_MPI);
        env.put("PATH", bare + ":" + System.getenv("PATH"));
        env.put("B", home.toString());
        String output = shell(folder, env, 0, """
                "$B/scripts/setup"
                mpirun --oversubscribe --bind-to none -n 3 blocktune run "$B/examples/digits/sweep.yaml" --trials 2
                blocktune classpath
                blocktune doctor
                """);
        assertThat(Cli.json(folder.resolve("runs/digits/coordinator-digits.json"))
                        .findValuesAsText("state"))
                .containsExactly("complete", "complete");
        assertThat(output).contains("mpi.jar").doesNotContain(Cli.ROOT + "/", "missing");
        assertThat(home.resolve("docs/sweep.schema.json")).exists();
        assertThat(home.resolve("LICENSE")).exists();
    }

    @Test
    void runsAUsersClassWithoutMpiInTheCLocale() throws IOException {
        Files.writeString(folder.resolve("Square.java"), """
                public class Square implements org.blocktune.worker.Objective {
                    public double evaluate(org.blocktune.worker.Trial trial) { return trial.params().real("x"); }
                }
                """);
        Files.writeString(
                folder.resolve("s.yaml"), "{objective: {class: Square, classpath: .}, space: {x: [1, 2, 3]}}");
        String output = withoutMpi(0, """
                javac -cp "$(blocktune classpath)" Square.java
                export LC_ALL=C
                blocktune run s.yaml --trials 1 --out $'\\xc3\\xa9'
                blocktune run s.yaml --local 2 --out $'\\xc3\\xa9'
                echo "$(< $'\\xc3\\xa9'/coordinator-s.json)" > history.json
                """);
        assertThat(Cli.json(folder.resolve("history.json")).at("/best/value").asDouble())
                .as(output)
                .isEqualTo(1);
        assertThat(withoutMpi(2, "blocktune run s.yaml --ranks 2")).contains("no mpirun", "conda-forge", "--local");
    }

    @Test
    void saysHowToGetWhatIsMissing() throws IOException {
        assertThat(withoutMpi(0, "blocktune doctor")).containsPattern("missing +launcher .*conda-forge");
        assertThat(withoutMpi(1, "\"$B/scripts/setup\"")).contains("apt-get install openmpi-bin", "conda-forge");
        assertThat(withoutMpi(1, "\"$B/scripts/setup\" --user")).contains("Missing: gcc g++ make");
        assertThat(withoutMpi(1, "JAVA_HOME=$PWD blocktune doctor")).contains("was not found", "Java 17");
    }

    @Test
    void refusesAnOldJava() throws IOException {
        assertThat(shell(folder, Map.of("B", home.toString()), 1, """
                mkdir -p old/bin && cp "$(type -P true)" old/bin/java && echo 'JAVA_VERSION="11.0.2"' > old/release
                JAVA_HOME=$PWD/old "$B/bin/blocktune" doctor
                """)).contains("is Java 11.0.2", "Java 17 or newer");
    }

    @Test
    void buildsNothingFromTheWrongSource() throws IOException {
        Map<String, String> env = Map.of("B", home.toString(), "BLOCKTUNE_MPI_HOME", folder + "/mpi");
        String setup = """
                mkdir -p tools && for tool in cc c++ make perl bzip2; do cp "$(type -P false)" tools/$tool; done
                printf '#!/bin/sh\\nwhile [ "$1" != -o ]; do shift; done; echo other > "$2"' > tools/curl
                chmod +x tools/curl
                PATH=$PWD/tools:$PATH "$B/scripts/setup" --user""";
        assertThat(shell(folder, env, 1, setup)).contains("SHA-256 is not");
        assertThat(shell(folder, env, 1, setup + " \"$B/LICENSE\"")).contains("not a source archive");
        assertThat(folder.resolve("mpi")).doesNotExist();
    }

    @Test
    void prefersTheBindingsThatCameWithTheMpirun() throws IOException {
        String other = """
                mkdir -p other/{bin,lib}
                printf '#!/bin/sh\\necho "mpirun (Open MPI) 5.0.99"' > other/bin/mpirun
                chmod +x other/bin/mpirun
                export BLOCKTUNE_MPI_HOME=$PWD/other
                """;
        Map<String, String> env = Map.of("B", home.toString());
        assertThat(shell(folder, env, 0, other + "cp \"$B/.mpi/mpi.jar\" other/lib; \"$B/bin/blocktune\" classpath"))
                .endsWith("/other/lib/mpi.jar\n");
    }

    @Test
    void completesCommandsAndFlags() throws IOException {
        assertThat(withoutMpi(0, """
                source <(blocktune completion bash)
                compopt() { :; }
                try() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*; _complete_blocktune || true; echo "${COMPREPLY[*]}"; }
                try blocktune doc
                try blocktune check --tr
                """)).isEqualTo("doctor\n--trials\n");
    }

    private String withoutMpi(int status, String script) throws IOException {
        return shell(
                folder,
                Map.of("PATH", bare.toString(), "HOME", folder.toString(), "B", home.toString()),
                status,
                script);
    }

    private static String shell(Path folder, Map<String, String> env, int status, String script) throws IOException {
        try (Cli shell = Cli.start(folder, env, List.of("bash", "-ec", script))) {
            return shell.exits(status).output();
        }
    }
}

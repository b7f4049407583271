package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A sweep stays with its own project, wherever that is moved or copied. */
@Tag("slow")
class OtherFolderIT extends ProjectCase {
    private void project(String name, String objective) throws IOException {
        write(name + "/s.yaml", objective, upTo(1000), "optimizer: random", "trials: 1", "gpus_per_rank: 0");
        write(name + "/t.sh", "# project " + name, "pwd -P >>'" + folder.resolve("folders") + "'", "echo loss=$1");
    }

    private Path real(String name) throws IOException {
        return folder.toRealPath().resolve(name);
    }

    /** Where each trial ran. */
    private List<String> folders() throws IOException {
        return Files.readAllLines(folder.resolve("folders")).stream()
                .map(line -> Path.of(line).getFileName().toString())
                .toList();
    }

    @Test
    void anotherProjectIsRefusedAndALinkToTheSameIsNot() throws IOException {
        project("a", SCRIPT);
        project("b", SCRIPT);
        shell("ln -s a link; mkdir empty; cp a/s.yaml empty");
        blocktune("run", "a/s.yaml").exits(0);

        assertThat(inspect(2, "run", "b/s.yaml", "--out", real("runs/s").toString()))
                .contains("other code", "--out", "--folder");
        assertThat(inspect(2, "run", "empty/s.yaml", "--out", real("runs/s").toString()))
                .contains("--out");
        blocktune("run", "link/s.yaml", "--trials", "2").exits(0);

        shell("rm link; mv a moved");
        assertThat(blocktune("resume", "runs/s", "--trials", "3").exits(2).err())
                .contains("none of its scripts", "--folder");
        assertThat(inspect(2, "resume", "runs/s", "--folder", real("empty").toString()))
                .contains("none of the scripts");
        assertThat(blocktune("resume", "runs/s", "--trials", "3", "--folder", "moved")
                        .exits(0)
                        .output())
                .contains("Folder: " + real("moved"))
                .doesNotContain("changed");
        assertThat(folders()).containsExactly("a", "a", "moved");
    }

    @Test
    void aCopyRunsItsOwnScriptsUnlessTheyDiffer() throws IOException {
        project("a", SCRIPT);
        blocktune("run", "a/s.yaml", "--out", "a/runs/s").exits(0);
        shell("cp -r a copy; cp -r a edited; echo '# edited' >>edited/t.sh");

        assertThat(blocktune("resume", "copy/runs/s", "--trials", "2").exits(0).out())
                .contains("Folder: " + real("copy"));
        assertThat(inspect(2, "resume", "edited/runs/s")).contains("other code", "--folder");
        assertThat(folders()).containsExactly("a", "copy");
    }

    @Test
    void aDirectoryThatMovesAloneKeepsTheFolderOfAScriptWithAnAbsolutePath() throws IOException {
        project("a", "objective: {command: [sh, '" + folder.resolve("a/t.sh") + "', '{x}']}");
        blocktune("run", "a/s.yaml", "--out", "a/runs/s").exits(0);
        shell("mkdir archive; mv a/runs archive");
        blocktune("resume", "archive/runs/s", "--trials", "2").exits(0);
        assertThat(folders()).containsExactly("a", "a");
    }

    @Test
    void anotherProjectsClassesAreRefused() throws IOException {
        for (String name : List.of("a", "b")) {
            project(name, "objective: {class: Train, classpath: [.]}");
            write(name + "/Train.java", """
                    public class Train implements org.blocktune.worker.Objective {
                        public double evaluate(org.blocktune.worker.Trial trial) { return '%s'; }
                    }""".formatted(name));
            assertThat(ToolProvider.getSystemJavaCompiler()
                            .run(
                                    null,
                                    null,
                                    null,
                                    "-proc:none",
                                    real(name + "/Train.java").toString()))
                    .isZero();
        }
        blocktune("run", "a/s.yaml").exits(0);
        assertThat(inspect(2, "run", "b/s.yaml", "--out", real("runs/s").toString()))
                .contains("other code", "--out");
        shell("cp -r a copy");
        blocktune("run", "copy/s.yaml", "--trials", "2").exits(0);
        assertThat(column("/value")).containsExactly("97.0", "97.0");
    }

    @Test
    @Tag("system")
    void ranksKeepTheFolderThatWasGiven() throws IOException {
        env.putAll(Cli.LOCAL_MPI);
        project("a", SCRIPT);
        project("b", SCRIPT);
        blocktune("run", "a/s.yaml").exits(0);
        assertThat(blocktune("run", "b/s.yaml", "--ranks", "2").exits(2).err()).contains("other code");

        blocktune("resume", "runs/s", "--folder", "b", "--trials", "2", "--ranks", "2")
                .exits(0);
        // A job that has lost a rank starts again with no --folder.
        blocktune("resume", "--trials", "3", "--", "runs/s").exits(0);
        assertThat(folders()).containsExactly("a", "b", "b");
    }
}

package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.blocktune.model.sweep.CodeFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class CodeFingerprintTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private CodeFingerprint of(String line) {
        return CodeFingerprint.of(Commands.of(folder, CommandCheck.split(line).toArray(String[]::new)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
        python3 src/train.py # src/train.py # true
        python3 {folder}/src/train.py # src/nets/__init__.py # true
        python3 src/train.py # src/nets/deep/net.py # true
        python3 src/train.py # src/nets/layers.py # true
        python3 src/train.py # src/util.py # true
        python3 src/train.py # src/unused.py # false
        python3 -m src.train # src/train.py # true
        bash run.sh # src/util.py # true
        bash run.sh # base.yaml # true
        bash run.sh # made.yaml # false
        bash run.sh # copy.yaml # false
        ./tool # tool # true
        Rscript fit.R # fit.R # true
        ./tool --config base.yaml # base.yaml # true
        ./tool --config=base.toml # base.toml # true
        ./tool --config a.json # a.json # true
        ./tool base.yaml # base.yaml # true
        ./tool --data a.json # a.json # false
        ./tool --data a.csv # a.csv # false
        ./tool --save-config a.yaml # a.yaml # false
        ./tool -o a.yaml # a.yaml # false
        ./tool out_file=a.yaml # a.yaml # false
        ./tool results.yaml # results.yaml # false
        ./tool --config {trial}.yaml # 0.yaml # false
        sh -c './tool > a.yaml' # a.yaml # false
        """)
    void anEditCountsOnlyInCodeThatTheCommandRuns(String line, String file, boolean counts) throws IOException {
        write("src/train.py", "import os\nfrom nets.deep import (\n  other,  # unused\n  net,\n)\n");
        write("src/nets/deep/net.py", "from ..layers import Dense\nimport util\n");
        write("tool", "#!/bin/sh\n");
        write(
                "run.sh",
                "sed s/a/b/ base.yaml > made.yaml\ncp base.yaml copy.yaml\npython3 src/train.py --config made.yaml\n");
        if (!Files.exists(folder.resolve(file))) {
            write(file, "");
        }
        CodeFingerprint fingerprint = of(line);
        CodeFiles before = fingerprint.current();
        write(file, Files.readString(folder.resolve(file)) + "x = 1\n");
        assertThat(before).isNotNull();
        assertThat(!before.equals(fingerprint.current())).isEqualTo(counts);
        assertThat(fingerprint.current()).isEqualTo(of(line).current());
    }

    @Test
    void seesAnEditThatKeepsTheSizeAndTheTimeAndAModuleThatAppearsLater() throws IOException {
        Path script = write("train.py", "import a.b\nx = 1");
        CodeFingerprint fingerprint = of("python3 train.py");
        CodeFiles first = fingerprint.current();
        FileTime time = Files.getLastModifiedTime(script);
        Files.setLastModifiedTime(write("train.py", "import a.b\nx = 2"), time);
        CodeFiles second = fingerprint.current();
        write("a/b.py", "y = 1");
        assertThat(List.of(first, second, fingerprint.current())).doesNotHaveDuplicates();
    }

    @Test
    void touchingOrMovingChangesNothing() throws IOException {
        Path script = write("a/train.py", "import net");
        write("a/net.py", "x = 1");
        CodeFingerprint fingerprint = CodeFingerprint.of(Commands.of(folder.resolve("a"), "python3", "train.py"));
        CodeFiles before = fingerprint.current();
        Files.setLastModifiedTime(script, FileTime.fromMillis(0));
        assertThat(fingerprint.current()).isNotNull().isEqualTo(before);
        Path moved = Files.move(folder.resolve("a"), folder.resolve("b"));
        assertThat(CodeFingerprint.of(Commands.of(moved, "python3", "train.py")).current())
                .isEqualTo(before);
    }

    @Test
    void readsNoPipeDeviceBinaryOrHugeFile() throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("mkfifo", folder + "/pipe.py").start().waitFor())
                .isZero();
        Files.createSymbolicLink(folder.resolve("zero.py"), Path.of("/dev/zero"));
        write("binary.py", "a\0b");
        write("huge.py", "#".repeat(5 << 20));
        assertThat(of("/bin/sh pipe.py zero.py binary.py huge.py /dev/stdin").current())
                .isNull();
    }
}

package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A script gets what its trial records, or the sweep is refused. */
@Tag("slow")
class ArgumentsIT extends UserFolder {
    private static final String BETAS = "space: {solver: [adam, sgd], m: {values: [0.9], when: {solver: [adam]}}}";

    @Test
    void falseArrivesAsFalse() throws IOException {
        write("train.py", """
                import argparse
                parser = argparse.ArgumentParser()
                parser.add_argument("--aug", type=bool, default=True)
                parser.add_argument("--amp", type=lambda text: text == "True")
                args = parser.parse_args()
                print(f"loss={2 * args.aug + args.amp}")
                """);
        sweep(
                "command: [python3, train.py, --aug, \"{aug}\", \"--amp={amp}\"]",
                "space: {aug: [true, false], amp: [False, True]}",
                "trials: 2");
        run().exits(0);
        blocktune("resume", "runs/s", "--trials", "4").exits(0);
        assertThat(history().get("trials"))
                .hasSize(4)
                .allSatisfy(trial -> assertThat(trial.get("value").asInt())
                        .isEqualTo(2 * trial.at("/params/aug").asInt()
                                + trial.at("/params/amp").asInt()));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of("command: [echo, \"{lr}\"]", "space: {lr: [1], wd: [1, 2]}", "never given wd"),
                Arguments.of("command: [echo, \"{x:.4f}\"]", "", "as in {x}"),
                Arguments.of("command: [echo, \"{x}\", \"{x // 10}\"]", "", "no arithmetic"),
                Arguments.of("command: [echo, --betas, \"{m}\", 0.999]", BETAS, "left behind"),
                Arguments.of("command: [echo, \"{x}\"]", "space: {x: [(64,32), (128,16)]}", "\"(64,32)\""),
                Arguments.of("command: [echo, \"{x}\"]", "space: {x: [256, 512, 1,024]}", "write 1024"),
                Arguments.of("command: [echo, \"{x}\"]", "space: {x: [16 32 64]}", "[16, 32, 64]"),
                Arguments.of("command: [echo, \"{x}\", --output_dir, out]", "", "allow: [shared_output]"),
                Arguments.of(
                        "command: [echo, \"{x}\"], env: {DATA: $NO_SUCH_NAME/d}",
                        "",
                        "$NO_SUCH_NAME, which is not set"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void isRefusedWithTheFix(String objective, String space, String fix) throws IOException {
        sweep(objective, space);
        assertThat(refusal()).contains(fix);
    }

    @Test
    void checkRefusesWhatRunDoes() throws IOException {
        sweep("command: [echo, --betas, \"{m}\", 0.999]", BETAS);
        assertThat(blocktune("check", "s.yaml").exits(2).err()).contains("left behind");
    }

    @Test
    void validCommandsThatResembleThoseMistakesRun() throws IOException {
        write("train.py", "import json, os\nprint('loss=%s' % json.loads(os.environ['BLOCKTUNE_PARAMS'])['wd'])\n");
        sweep("command: [python3, train.py, \"{lr}\"]", "space: {lr: [1], wd: [3,4]}");
        assertThat(run().exits(0).err()).isEmpty();
        assertThat(column("/value")).containsExactly("3.0", "4.0");

        sweep("command: [awk, -v, \"x={x}\", 'BEGIN {print \"loss=\" x / 2} {x++}', '{\"a\": 1}']");
        write("{\"a\": 1}", "");
        assertThat(run("--fresh").exits(0).out()).contains("Best: loss=0.5");
    }

    @Test
    void aSharedFolderRunsWhereTheUserAllowsIt() throws IOException {
        sweep("command: [echo, \"loss={x}\", --output_dir, out], allow: [shared_output]");
        run().exits(0);
    }

    @Test
    void theHomeFolderAndVariablesAreExpandedAtEachLaunchAndStoredAsWritten() throws IOException {
        write("train.sh", "echo \"$1 $2 $PYTHONPATH\" >>got; echo loss=$BLOCKTUNE_TRIAL");
        sweep(
                "command: [sh, train.sh, \"{x}\", ~/data], env: {PYTHONPATH: \"src:$PYTHONPATH\"}",
                "space: {x: [~/a, $HOME]}");
        env.putAll(Map.of("HOME", folder + "/one", "PYTHONPATH", "lib"));
        run("--trials", "1").exits(0);
        env.putAll(Map.of("HOME", folder + "/two", "PYTHONPATH", "other"));
        run().exits(0);
        assertThat(read("got")).isEqualTo("~/a %s/one/data src:lib%n$HOME %1$s/two/data src:other%n".formatted(folder));
        assertThat(history().at("/sweep/objective").toString()).contains("~/data", "src:$PYTHONPATH");
    }

    @Test
    void textArrivesWholeInALocaleThatIsNotInstalled() throws IOException {
        write("names", "données café");
        write("s.yaml", "objective: {command: [sh, -c, 'echo $0 >../got; echo loss=1', \"{x}\"]}\nspace: {x: [café]}");
        env.putAll(Map.of("LANG", "C.UTF-8", "LC_TIME", "xx_XX.UTF-8"));
        start(
                        "sh",
                        "-c",
                        "unset LC_ALL; read -r d _ <names; mkdir $d; mv s.yaml $d; exec $0 run $d/s.yaml",
                        Cli.LAUNCHER)
                .exits(0);
        assertThat(read("got")).isEqualTo("café\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "windows-1251"})
    void anEncodingIsNotGuessed(String charset) throws IOException {
        sweep("command: [echo, \"{x}\"]", "space: {x: [Größe]}");
        Files.write(folder.resolve("s.yaml"), "# é Ж\n".getBytes(Charset.forName(charset)), StandardOpenOption.APPEND);
        assertThat(refusal()).contains("Save it as UTF-8");
    }

    @Test
    void aBlockOfOneRunsAsFromAShellUnlessItAsksForTorchrunsVariables() throws IOException {
        write("train.py", "import os\nprint('loss=%s' % os.environ['LOCAL_RANK'])\n");
        sweep("command: [python3, train.py, \"{x}\"]");
        assertThat(run().exits(1).out()).contains("KeyError: 'LOCAL_RANK'", "torchrun_env: true");
        assertThat(run("--set", "objective.torchrun_env=true").exits(0).out()).contains("Best: loss=0");
    }

    @Test
    void initGivesEachTrialAFolderOfItsOwn() throws IOException {
        write(
                "train.sh",
                "mkdir -p \"$4\"; [ -e \"$4/checkpoint\" ] || echo \"loss=$2\" >\"$4/checkpoint\"; cat \"$4/checkpoint\"");
        blocktune("init", "-o", "s.yaml", "sh", "train.sh", "--lr", "0.01", "--output_dir", "out")
                .exits(0);
        run("--trials", "3").exits(0);
        assertThat(column("/value")).isEqualTo(column("/params/lr")).doesNotHaveDuplicates();

        write("app.py", "import hydra\n@hydra.main(config_name='config')\ndef main(config): ...\n");
        blocktune("init", "python3", "app.py", "optim.lr=0.01").exits(0);
        assertThat(read("sweep.yaml")).contains("\"optim.lr={optim.lr}\", \"hydra.run.dir={trial_dir}\"]");
    }

    @Test
    void aPinnedGpuIsRefusedWithSeveralBlocksOrOutsideTheAllocation() throws IOException {
        script("echo loss=$CUDA_VISIBLE_DEVICES", "env: {CUDA_VISIBLE_DEVICES: 0}");
        env.put("CUDA_VISIBLE_DEVICES", "4,5");
        assertThat(refusal("--local", "2")).contains("all 2 blocks would use the same GPU");
        assertThat(refusal()).contains("holds only the GPUs 4,5");
        run("--set", "objective.env.CUDA_VISIBLE_DEVICES=5").exits(0);
        assertThat(column("/gpus/0")).containsExactly("5");
        assertThat(column("/value")).containsExactly("5.0");
    }
}

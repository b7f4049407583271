package org.blocktune.cli.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.command.CommandCheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code init} makes of a command. {@code InitMeaningTest} has what a trial then gets. */
class ImportDraftTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --lr 3e-4             | --lr {lr}                      | lr: {type: real, low: 3e-5, high: 0.003, log: true, default: 3e-4}
            --lr=1                | --lr={lr}                      | lr: {type: real, low: 0.1, high: 10.0, log: true, default: 1.0}
            -lr .5                | -lr {lr}                       | lr: {type: real, low: 0.05, high: 1.0, log: true, default: 0.5}
            lr 0.1                | lr {lr}                        | lr: {type: real, low: 0.01, high: 1.0, log: true, default: 0.1}
            --weight-decay 0.1    | --weight-decay {weight_decay}  | weight_decay: {type: real, low: 0.01, high: 1.0, log: true, default: 0.1}
            --wd 0                | --wd {wd}                      | wd: {type: choice, values: [0.0, 1e-5, 1e-4, 0.001, 0.01, 0.1], default: 0.0}
            --lr_decay 0.95       | --lr_decay {lr_decay}          | lr_decay: {type: real, low: 0.75, high: 0.995, default: 0.95}
            --dropout 0           | --dropout {dropout}            | dropout: {type: real, low: 0.0, high: 0.2, default: 0.0}
            --dropout 0.9         | --dropout {dropout}            | dropout: {type: real, low: 0.7, high: 0.95, default: 0.9}
            --momentum 0.9        | --momentum {momentum}          | momentum: {type: real, low: 0.5, high: 0.99, default: 0.9}
            --subsample 1.0       | --subsample {subsample}        | subsample: {type: real, low: 0.5, high: 1.0, default: 1.0}
            --mix 0.6             | --mix {mix}                    | mix: {type: real, low: 0.3, high: 0.8, default: 0.6}
            --bias -2.5           | --bias {bias}                  | bias: {type: real, low: -5.0, high: -1.25, default: -2.5}
            --shift=-4            | --shift={shift}                | shift: {type: int, low: -8, high: -2, default: -4}
            -b 64                 | -b {b}                         | b: {type: choice, values: [16, 32, 64, 128], default: 64}
            --hiddenSize 768      | --hiddenSize {hiddenSize}      | hiddenSize: {type: choice, values: [192, 384, 768, 1536], default: 768}
            --num_hidden_layers 6 | --num_hidden_layers {num_hidden_layers} | num_hidden_layers: {type: int, low: 3, high: 12, default: 6}
            --kernel 3            | --kernel {kernel}              | kernel: {type: int, low: 1, high: 5, step: 2, default: 3}
            --use_bn 1            | --use_bn {use_bn}              | use_bn: {type: int, low: 0, high: 1, default: 1}
            --amp                 | {amp}                          | amp: {type: flag, default: true}
            --no-bias             | {no_bias}                      | no_bias: {type: flag, on: --no-bias, default: true}
            --args                | {args_2}                       | args_2: {type: flag, on: --args, default: true}
            --bf16 True           | --bf16 {bf16}                  | bf16: {type: choice, values: [false, true], default: true, spelling: {true: "True", false: "False"}}
            --units 64 32         | --units {units}                | units: {type: choice, values: [[32, 16], [64, 32], [128, 64]], ordered: true, default: [64, 32]}
            --units (8,1)         | --units {units}                | units: {type: choice, values: ["(4,1)", "(8,1)", "(16,2)"], ordered: true, default: "(8,1)"}
            --opts A.BASE_LR 0.1  | --opts A.BASE_LR {A.BASE_LR}   | A.BASE_LR: {type: real, low: 0.01, high: 1.0, log: true, default: 0.1}
            --set a.depth=2       | --set a.depth={a.depth}        | a.depth: {type: int, low: 1, high: 4, default: 2}
            """)
    void putsARangeAroundTheValue(String typed, String words, String line) {
        ImportDraft draft = draft("./train " + typed);
        assertThat(String.join(" ", draft.words())).isEqualTo("./train " + words);
        assertThat(ParameterLine.text(draft.space())).isEqualTo("  " + line + "\n");
        assertThat(draft.left()).isEmpty();
    }

    @Test
    void eachOfAFewRealsHasItsOwnRange() {
        ImportDraft draft = draft("./train --betas 0.9 0.999 --scale '(0.5, 2)'");
        assertThat(draft.words())
                .containsExactly("./train", "--betas", "{betas_1}", "{betas_2}", "--scale", "({scale_1}, {scale_2})");
        assertThat(draft.space().get(1).keys()).containsEntry("low", 0.995).containsEntry("high", 0.9999);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--seed 42",
                "--data_seed=1",
                "--fold 2",
                "--epochs 20",
                "--num_train_epochs 0.5",
                "--max-steps 1000",
                "--total_timesteps 1e6",
                "--n_iter 5",
                "trainer.max_epochs=3",
                "--master_port 29500",
                "--num-workers 4",
                "-j 8",
                "--gpus 0 1",
                "--gpu_ids 0,1",
                "trainer.devices=[0]",
                "--local_rank 0",
                "--precision 16",
                "--log-interval 10",
                "--save_total_limit 2",
                "--eval_steps 50",
                "--print-freq 20",
                "--num_classes 10",
                "--vocab_size 50257",
                "--per_device_eval_batch_size 8",
                "--test-size 0.2",
                "--verbose",
                "-v",
                "--do_train",
                "--do_eval",
                "--resume",
                "--overwrite_output_dir",
                "--push_to_hub",
                "--no-cuda",
                "--save-model",
                "--dry-run",
                "--help",
                "--debug=true",
                "--top_k -1",
                "--x 1e300",
                "--x 20240131",
                "--x 0 0",
                "--x 0.1 0.2 0.3 0.2 0.2",
                "--x 1 --x 2",
                "10",
                "~a.lr=0.1"
            })
    void leavesWhatMustNotBeTunedAndSaysSo(String typed) {
        ImportDraft draft = draft("./train " + typed + " --lr 0.1");
        assertThat(String.join(" ", draft.words())).isEqualTo("./train " + typed + " --lr {lr}");
        assertThat(draft.left().values()).containsExactly(Set.of(typed.split("[ =]")[0]));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--per_device_train_batch_size 8",
                "--batch_size_per_gpu 8",
                "--lora_rank 8",
                "--label_smoothing 0.1",
                "--warmup_ratio 0.1",
                "--step_size 0.01",
                "--min_samples_leaf 4",
                "--max_depth 6",
                "--log_std_init -0.5",
                "--n_estimators 100",
                "--max_grad_norm 1.0",
                "--skip-connections",
                "--nesterov"
            })
    void tunesHyperparametersWithSimilarNames(String typed) {
        assertThat(draft("./train " + typed).hasDefaults()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "python -u -m pkg.train",
                "python3.11 -W ignore -X dev train.py",
                "python -um pkg",
                "python -c 'import a'",
                "torchrun --standalone --nproc_per_node 2 --max_restarts=3 train.py",
                "python -m torch.distributed.run --nproc-per-node=2 --use-env train.py",
                "accelerate launch --multi_gpu --num_machines 2 train.py",
                "srun -c 4 --mem 8 --exclusive ./train",
                "conda run -p ./env --live-stream python -u train.py",
                "uv run train",
                "timeout 2h nice -n 5 Rscript --vanilla fit.R",
                "apptainer exec --nv image.sif python -u train.py",
                "java -Xmx4g --enable-preview -jar app.jar",
                "julia -t 4 fit.jl",
                "bash -c 'python train.py \"$@\"' bash"
            })
    void leavesTheLaunchersOwnOptions(String launcher) {
        ImportDraft draft = draft(launcher + " --alpha 2 --amp");
        assertThat(draft.words()).isEqualTo(CommandCheck.split(launcher + " --alpha {alpha} {amp}"));
    }

    @Test
    void textAndSecretsStay() {
        ImportDraft draft = draft("./train --id 007 --n 1_000 --solver adam --password 482913 --amp data/ --lr 0.1");
        assertThat(draft.space()).map(ParameterLine::name).containsExactly("lr");
        assertThat(draft.left().toString()).doesNotContain("482913");
    }

    @Test
    void goesByWhatTheScriptDeclares() throws IOException {
        write("train.py", """
                parser.add_argument("-p", "--print-freq", type=int)
                parser.add_argument("-s", "--scale", type=float)
                parser.add_argument("-a", "--augment", action="store_true")
                parser.add_argument("--depth", type=int, choices=[18, 34, 50])
                parser.add_argument("--level", type=int, choices=range(3))
                parser.add_argument("--shuffle", type=bool)
                parser.add_argument("--output-dir", default="out")
                """);
        ImportDraft draft = draft("python train.py -p 10 -s 2 -a --depth 18 --level 2 --shuffle False");
        assertThat(String.join(" ", draft.words()))
                .isEqualTo("python train.py -p 10 -s {scale} {augment} --depth {depth} --level 2 --shuffle False"
                        + " --output-dir {trial_dir}");
        assertThat(ParameterLine.text(draft.space())).isEqualTo("""
                  scale:   {type: real, low: 1.0, high: 4.0, log: true, default: 2.0}
                  augment: {type: flag, on: -a, default: true}
                  depth:   {type: choice, values: [18, 34, 50], default: 18}
                """);
        assertThat(draft.left().values()).containsExactly(Set.of("-p"), Set.of("--level"), Set.of("--shuffle"));
    }

    @Test
    void tellsPositionalArgumentsFromValuesWhereTheScriptDeclaresItsOptions() throws IOException {
        write("train.py", """
                parser.add_argument("--amp", action="store_true")
                parser.add_argument("--ema", action=argparse.BooleanOptionalAction, default=True)
                parser.add_argument("--shuffle", action="store_true", default=True)
                parser.add_argument("--layers", type=int)
                parser.add_argument("--units", type=int, nargs="+")
                """);
        ImportDraft draft = draft("python train.py --amp data --layers 4 10 --ema --shuffle");
        assertThat(draft.words()).endsWith("{amp}", "data", "--layers", "{layers}", "10", "{ema}", "--shuffle");
        assertThat(draft.space().get(2).keys()).containsEntry("off", "--no-ema");
        assertThat(draft("python train.py --units 8 4 --amp data").words()).endsWith("{units}", "--amp", "data");
    }

    @Test
    void understandsHydrasOverrides() throws IOException {
        write("src/app.py", "@hydra.main(config_path='../configs')\ndef main(config): ...\n");
        write("configs/model/50.yaml", "");
        ImportDraft draft = draft("python src/app.py a.lr=0.1 +b=2 ++c=true ~d ~e=3 f=[8,4] g=null 'h=${a.lr}' model=50"
                + " db/engine@x=2 hydra.job.chdir=true --config-name main --resolve");
        assertThat(String.join(" ", draft.words()))
                .isEqualTo("python src/app.py a.lr={a.lr} +b={b} ++c={c} ~d ~e=3 f={f} g=null h=${a.lr} model=50"
                        + " db/engine@x=2 hydra.job.chdir=true hydra.run.dir={trial_dir} --config-name main --resolve");
        assertThat(draft.space().get(3).keys()).containsEntry("default", List.of(8L, 4L));
        assertThat(draft.left()).containsEntry("a config group", Set.of("model", "db/engine@x"));

        assertThat(draft("python src/app.py seed=1 -cn main").words())
                .endsWith("seed=1", "hydra.run.dir={trial_dir}", "lr={lr}", "-cn", "main");
        assertThatThrownBy(() -> draft("python src/app.py -m lr=0.1,0.2"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("--multirun");
    }

    @Test
    void placeholdersAreAllThatIsTuned() {
        ImportDraft draft = draft("./train --lr {lr} --gamma {gamma} --dropout 0.1");
        assertThat(draft.words()).endsWith("--dropout", "0.1");
        assertThat(ParameterLine.text(draft.space())).isEqualTo("""
                  lr:    {type: real, low: 1e-5, high: 0.1, log: true}
                  gamma: {type: real, low: 0, high: 1}
                """);
    }

    @Test
    void variablesBeforeTheProgramGoToEnv() {
        ImportDraft draft = draft("OMP_NUM_THREADS=2 ./train lr=0.1");
        assertThat(draft.env()).isEqualTo(Map.of("OMP_NUM_THREADS", "2"));
        assertThat(draft.words()).containsExactly("./train", "lr={lr}");
    }

    @Test
    void refusesAShellsLineThatNoParameterCouldReach() {
        assertThatThrownBy(() -> draft("bash -c 'python train.py --lr 0.1'")).hasMessageContaining("--lr {lr}");
        assertThat(draft("bash -c 'python train.py --lr {lr}'").space()).hasSize(1);
    }

    @Test
    void theHeadsMustDivideTheWidth() {
        assertThat(draft("./train --n_embd 96 --n_head 6").constraints()).containsExactly("n_embd % n_head == 0");
        assertThat(draft("./train --n_embd 100 --n_head 6").constraints()).isEmpty();
    }

    private ImportDraft draft(String command) {
        return ImportDraft.of(CommandCheck.split(command), folder);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}

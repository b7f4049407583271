package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetricReaderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "loss=0.31",
                "loss: 0.31",
                "loss =  .31\r\n",
                "{\"loss\":3.1e-1}",
                "{\"loss\": 0.31, \"train\": {\"loss\": 9}}",
                "{'loss': '0.31'}",
                "loss: 3.1D-01",
                "INFO:root:loss=0.31",
                "done...final loss: 0.31.",
                "loss=9 then loss=0.31,acc=2",
                "loss=tensor(0.3100, grad_fn=<MeanBackward0>)",
                "{'loss': np.float64(0.31)}",
                "\033[1;32mloss\033[0m: \033[36m0.31\033[0m",
                "\033]0;loss=9\007loss=0.31",
                "│   loss    │   0.31   │",
                "loss=0.31 val_loss=9 train/loss=9 eval-loss=9 a.loss=9 loss_2=9 losses=9 --loss=9",
                "final loss=0.31\nloss: 3ms\nloss=1.2.3\nloss: 10:30\nloss=info\nloss==4\n{\"val loss\": 9}"
            })
    void readsTheUsualShapesByWholeName(String output) {
        assertThat(new Transcript("loss").feed(output).end()).isEqualTo(0.31);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.2.3", "info", "3ms"})
    void anEarlierValueNeverStandsInForTextFromTheSameStatement(String text) {
        assertThat(new Transcript("loss")
                        .feed("loss=0.31\nloss=" + text)
                        .outcome()
                        .error())
                .contains("line 2: loss=" + text);
    }

    @Test
    void readsKerasOncePerEpoch() {
        Transcript keras = new Transcript("loss")
                .feed("Epoch 1/2\n\r\033[1m 1/50\033[0m \033[37m━━\033[0m 9s 190ms/step - accuracy: 0.1 - loss: 2.3000")
                .feed(
                        "\b\b\b\b\r\033[1m50/50\033[0m ━━━━ 1s 4ms/step - accuracy: 0.6 - loss: 1.2000 - val_loss: 0.9000\n")
                .feed("Epoch 2/2\n50/50 - 0s - 3ms/step - accuracy: 0.8 - loss: 6.0000e-01 - val_loss: 0.5000\n");
        assertThat(keras.reports).containsExactly("1.0:1.2", "2.0:0.6");
        assertThat(keras.reader.outcome().metrics()).containsExactly(entry("accuracy", 0.8), entry("val_loss", 0.5));

        assertThat(keras.feed("10/10 [======] - 0s 1ms/step - loss: 0.5500\n").end())
                .isEqualTo(0.55);
        assertThat(keras.reports)
                .as("an evaluation after the last epoch is no epoch")
                .hasSize(2);
    }

    @Test
    void readsLightningsBarAtTheEndOfEachEpoch() {
        Transcript lightning = new Transcript("val_loss")
                .feed("\rEpoch 0:  50%|█████     | 5/10 [00:01<00:01,  4.10it/s, v_num=3]")
                .feed("\rEpoch 0: 100%|██████████| 10/10 [00:02<00:00,  4.20it/s, v_num=3, val_loss=0.800]")
                .feed("\rEpoch 1:  50%|█████     | 5/10 [00:01<00:01,  4.10it/s, v_num=3, val_loss=0.800]\n")
                .feed("\rValidation DataLoader 0: 100%|██████████| 2/2 [00:00<00:00, 90.00it/s]\033[A")
                .feed("\rEpoch 1: 100%|██████████| 10/10 [00:02<00:00,  4.20it/s, v_num=3, val_loss=0.412]\n");
        assertThat(lightning.end()).isEqualTo(0.412);
        assertThat(lightning.reports).containsExactly("0.0:0.8", "1.0:0.412");
    }

    @Test
    void readsTheTrainersDictsBetweenItsBars() {
        Transcript trainer = new Transcript("eval_loss")
                .feed("\r 50%|█████     | 50/100 [00:10<00:10,  5.00it/s]\r      \r")
                .feed("{'loss': 0.9, 'grad_norm': 1.5, 'learning_rate': 2.5e-05, 'epoch': 0.5}\n")
                .feed("\r{'eval_loss': 0.71, 'eval_accuracy': 0.8, 'epoch': 0.5}\n");
        assertThat(trainer.reports).containsExactly("0.5:0.71");
        trainer.feed("{'eval_loss': 0.64, 'eval_accuracy': 0.85, 'epoch': 1.0}\n{'train_loss': 0.8, 'epoch': 1.0}\n");
        assertThat(trainer.end()).isEqualTo(0.64);
        assertThat(trainer.reader.outcome().metrics()).containsEntry("eval_accuracy", 0.85);
    }

    @Test
    void readsTqdmsPostfixAndALinePrintedRightAfterIt() {
        Transcript tqdm = new Transcript("loss")
                .feed("\r 10%|█         | 1/10 [00:00<00:01,  8.00it/s, loss=0.9]")
                .feed("\r100%|██████████| 10/10 [00:01<00:00,  8.00it/s, loss=0.4]\r");
        assertThat(tqdm.feed("\n").reader.outcome().value()).isEqualTo(0.4);
        assertThat(tqdm.feed("100%|██| 10/10 [00:01<00:00, loss=0.4]loss=0.35\n")
                        .end())
                .isEqualTo(0.35);
        assertThat(tqdm.reports).isEmpty();
    }

    @Test
    void readsBoostingRounds() {
        Transcript xgboost = new Transcript("validation_1-rmse")
                .feed("[0]\tvalidation_0-rmse:0.91000\tvalidation_1-rmse:0.95000\n")
                .feed("[10:42:07] WARNING: a parameter is not used\n")
                .feed("[1]\tvalidation_0-rmse:0.70000\tvalidation_1-rmse:0.78000\n");
        assertThat(xgboost.end()).isEqualTo(0.78);
        assertThat(xgboost.reports).containsExactly("0.0:0.95", "1.0:0.78");
        assertThat(new Transcript("valid_0's l2")
                        .feed("[5]\tvalid_0's l2: 0.24\ttraining's l2: 0.1\n")
                        .end())
                .isEqualTo(0.24);
    }

    @Test
    void aStepOnTheLineMakesAReport() {
        String output =
                "epoch=1 step=40 loss=3\nEpoch [2/9], Step [5/40], loss: 2\nloss=1 iter=7\nglobal_step=9 loss=nan\n";
        assertThat(new Transcript("loss").feed(output).reports).containsExactly("1.0:3.0", "2.0:2.0");
        assertThat(new Transcript("loss").feed("epoch=1 step=40 loss=3\nepoch=2 step=80 loss=2\n").reports)
                .containsExactly("40.0:3.0", "80.0:2.0");
        assertThat(new Transcript("loss", false, Transcript.rules("iter", null, false)).feed(output).reports)
                .containsExactly("7.0:1.0");
    }

    @Test
    void theLastValueCountsUnlessTheBestIsAskedFor() {
        String output = "acc=nan\nacc=0.5 n=1\nacc=0.9 n=2\nacc=0.2 n=3\nacc=inf n=4\n";
        assertThat(new Transcript("acc").feed(output).outcome().error())
                .contains("Infinity, not a finite number", "acc=inf n=4");
        assertThat(new Transcript("acc", false, Transcript.rules(null, null, true))
                        .feed(output)
                        .end())
                .isEqualTo(0.2);
        Transcript best = new Transcript("acc", true, Transcript.rules(null, null, true)).feed(output);
        assertThat(best.end()).isEqualTo(0.9);
        assertThat(best.reader.outcome().line()).isEqualTo("acc=0.9 n=2");
        assertThat(best.reader.outcome().metrics()).containsExactly(entry("n", 2.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"round (?<step>\\d+) scored (\\S+)", "round (?P<step>\\d+) (scored|got) (?P<value>\\S+)"})
    void aPatternReplacesTheUsualShapes(String pattern) {
        Transcript transcript = new Transcript("loss", false, Transcript.rules(null, pattern, false))
                .feed("round 1 scored 7\nround 2 scored -1e3\nloss=4\n");
        assertThat(transcript.end()).isEqualTo(-1000);
        assertThat(transcript.reports).containsExactly("1.0:7.0", "2.0:-1000.0");
    }

    @Test
    void aPatternThatBacktracksCannotStallTheReader() {
        Transcript transcript = new Transcript("loss", false, Transcript.rules(null, "(?:a|.)*.*.* is (\\d+)", false));
        assertThat(transcript.feed("a".repeat(300_000) + "\nit is 4\n").end()).isEqualTo(4);
    }

    @Test
    void saysWhatItLookedForAndWhatItSaw() {
        Transcript transcript = new Transcript("loss").feed("12:30 train.py:42 val_loss=1 acc: 2\nval_loss=0.5\n");
        assertThat(transcript.end()).isNull();
        assertThat(transcript.outcome().error()).contains("\"loss=<number>\"", "saw val_loss, acc.");
    }
}

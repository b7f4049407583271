package org.blocktune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.command.ScriptSweep.FILE;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a command is given, and what is read from it. */
class CommandIT {
    @TempDir
    Path folder;

    @Test
    void theScriptExampleRunsAsItIs() throws IOException {
        String file = Cli.ROOT.resolve("examples/script/sweep.yaml").toString();
        try (Cli cli = Cli.blocktune(folder, "run", file, "--local", "2", "--trials", "12")) {
            assertThat(cli.exits(0).leavesNoProcess().output()).contains("epoch=30 loss=");
        }
        List<JsonNode> trials = ScriptSweep.trials(folder, "script");
        assertThat(trials).hasSize(12).allSatisfy(trial -> {
            assertThat(trial.get("state").asText()).isEqualTo("complete");
            assertThat(trial.get("metrics").has("slope")).isTrue();
            assertThat(trial.get("steps")).isNotEmpty();
        });
        assertThat(trials).anyMatch(trial -> trial.get("value").asDouble() < 0.1);
    }

    @Test
    void aValueArrivesAsOneUnchangedArgumentEvenInTheCLocale() throws IOException {
        Files.writeString(folder.resolve(FILE), """
                objective:
                  command: sh -c 'printf "[%s]" "$@"; echo loss=1' sh {text} {args}
                space:
                  text: {type: choice, values: ["-a 'b' \\"é\\" $(touch ran) {text}"]}
                  off:  {type: choice, values: [1]}
                gpus_per_rank: 0
                trials: 1
                """);
        try (Cli cli = Cli.blocktune(folder, Map.of("LC_ALL", "C"), "run", FILE)) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(new ScriptSweep(folder).log(0, 0))
                .isEqualTo("[%s][--text=%1$s][--off=1]loss=1\n".formatted("-a 'b' \"é\" $(touch ran) {text}"));
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void aMissingProgramIsRefusedBeforeAnyTrial() throws IOException {
        ScriptSweep.of(folder, "pythn3", "", "trials: 1");
        try (Cli cli = Cli.blocktune(folder, "run", FILE)) {
            assertThat(cli.exits(2).leavesNoProcess().err()).contains("s.yaml", "pythn3", "PATH");
        }
        assertThat(folder.resolve("runs/s/trials")).doesNotExist();
    }

    @Test
    void aChattyTrialIsReadInAHeapSmallerThanItsLongestLine() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(folder, "bash", """
                yes "$(printf '\\r\\033[32m 42%%\\033[0m|\\377\\376##| 42/100 [00:01<00:02, rate=7.5] and some more words')" |
                  head -c $((BLOCKTUNE_TRIAL ? 1000 : 50 << 20))
                if [ $BLOCKTUNE_TRIAL = 0 ]; then
                  head -c 25M /dev/zero | tr '\\0' x
                  printf ' \\033[1mloss\\033[0m=0.25 '
                  head -c 25M /dev/zero | tr '\\0' '\\377'
                else
                  printf '\\nval_loss=1\\nbye\\n'
                fi
                """, "trials: 2", "gpus_per_rank: 0");
        try (Cli cli = Cli.blocktune(folder, Map.of("BLOCKTUNE_JAVA_OPTS", "-Xmx40m"), "run", FILE)) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(sweep.column("value").get(0)).isEqualTo("0.25");
        assertThat(Files.size(folder.resolve("runs/s/trials/0/rank-0.log"))).isGreaterThan(100 << 20);
        assertThat(sweep.column("error").get(1)).contains("loss=<number>", "saw rate, val_loss", "bye");
    }

    /** Each leader binds its port only once both have been given one, and keeps it until both have bound. */
    @Test
    void twoBlocksOfOneHostGetFreePortsAndAChildsMpiIsAJobOfItsOwn() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(folder, "python3", """
                import contextlib, ctypes, glob, os, socket, time

                def meet(name):
                    open(name + os.environ["BLOCKTUNE_TRIAL"], "w").close()
                    while len(glob.glob(name + "?")) < 2:
                        time.sleep(0.02)

                if os.environ["RANK"] == "0":
                    usual, own = socket.socket(), socket.socket()
                    with contextlib.suppress(OSError):
                        usual.bind(("127.0.0.1", 29500))
                    meet("started")
                    own.bind((os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"])))
                    meet("bound")
                    print("loss=" + os.environ["MASTER_PORT"])
                else:
                    mpi = ctypes.CDLL("libmpi.so.40", ctypes.RTLD_GLOBAL)
                    size = ctypes.c_int()
                    mpi.MPI_Init(None, None)
                    mpi.MPI_Comm_size(ctypes.byref(ctypes.c_char.in_dll(mpi, "ompi_mpi_comm_world")), ctypes.byref(size))
                    mpi.MPI_Finalize()
                    print("a job of", size.value)
                """, "trials: 2", "block_size: 2", "gpus_per_rank: 0");
        try (Cli cli = Cli.blocktune(folder, "run", FILE, "--ranks", "5")) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(sweep.column("state")).containsExactly("complete", "complete");
        assertThat(sweep.column("value")).doesNotHaveDuplicates();
        assertThat(List.of(sweep.log(0, 1), sweep.log(1, 1))).allMatch(log -> log.contains("a job of 1\n"));
    }
}

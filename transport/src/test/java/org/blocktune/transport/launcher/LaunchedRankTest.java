package org.blocktune.transport.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LaunchedRankTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=5 PMIX_RANK=3 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2|OPEN_MPI 3 of 5",
                "MPI_LOCALNRANKS=2 PMI_RANK=3 PMI_SIZE=5 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2|HYDRA 3 of 5",
                "PMIX_RANK=3 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=5|SRUN 3 of 5",
                "SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=5|SRUN 3 of 5",
                "PALS_RANKID=3|OTHER 3 of 0",
                "SLURM_PROCID=0 SLURM_NTASKS=5|none",
                "PMIX_RANK=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1|none",
                "PMIX_RANK=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=5 SLURM_PTY_PORT=1|SRUN 0 of 5",
                "MV2_COMM_WORLD_RANK=1 MV2_COMM_WORLD_SIZE=2|OTHER 1 of 2",
                "PMI_RANK=0 PMI_SIZE=1|none"
            })
    void tellsARankFromAShellInAJob(String variables, String expected) {
        Map<String, String> env = Stream.of(variables.split(" "))
                .collect(Collectors.toMap(pair -> pair.split("=")[0], pair -> pair.split("=")[1]));
        assertThat(LaunchedRank.of(env)
                        .map(rank -> rank.launcher() + " " + rank.rank() + " of " + rank.size())
                        .orElse("none"))
                .isEqualTo(expected);
    }
}

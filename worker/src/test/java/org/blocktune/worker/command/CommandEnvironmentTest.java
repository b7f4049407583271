package org.blocktune.worker.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.transport.launcher.LaunchVariables;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;
import org.junit.jupiter.api.Test;

class CommandEnvironmentTest {
    private static final BlockPlan BLOCK = new BlockPlan(
            0,
            List.of(
                    new Member(5, "a", "10.0.0.1", 4, List.of("0", "1")),
                    new Member(2, "b", "10.0.0.2", 3, List.of("4", "5")),
                    new Member(8, "b", "10.0.0.2", 3, List.of("6", "7"))));

    private static Map<String, String> of(int member, Map<String, String> inherited) throws IOException {
        Map<String, String> env = new HashMap<>(inherited);
        env.put("GLOO_SOCKET_IFNAME", "ib0");
        Map<String, Object> params = new TreeMap<>(Map.of("a", 1e-5, "b", 3L, "c", "é\"", "d", true));
        new CommandEnvironment("s", BLOCK, member, false)
                .apply(env, new Attempt(7, 2, 99, params), Path.of("/t/7"), 12345);
        return env;
    }

    @Test
    void givesWhatTorchrunWould() throws IOException {
        assertThat(of(2, Map.of("RANK", "40", "CUDA_VISIBLE_DEVICES", "3,4,5,6,7")))
                .containsEntry("RANK", "2")
                .containsEntry("WORLD_SIZE", "3")
                .containsEntry("LOCAL_RANK", "1")
                .containsEntry("LOCAL_WORLD_SIZE", "2")
                .containsEntry("GROUP_RANK", "1")
                .containsEntry("MASTER_ADDR", "10.0.0.1")
                .containsEntry("MASTER_PORT", "12345")
                .containsEntry("TORCHELASTIC_RUN_ID", "s-7-2")
                .containsEntry("OMP_NUM_THREADS", "3")
                .containsEntry("GLOO_SOCKET_IFNAME", "ib0")
                .containsEntry("CUDA_VISIBLE_DEVICES", "4,5,6,7")
                .containsEntry("BLOCKTUNE_PARAMS", "{\"a\":0.00001,\"b\":3,\"c\":\"\\u00E9\\\"\",\"d\":true}")
                .containsEntry("BLOCKTUNE_TRIAL", "7")
                .containsEntry("BLOCKTUNE_TRIAL_DIR", "/t/7")
                .containsEntry("BLOCKTUNE_ATTEMPT", "2")
                .containsEntry("BLOCKTUNE_SEED", "99");
        assertThat(of(0, Map.of("OMP_NUM_THREADS", "16"))).containsEntry("OMP_NUM_THREADS", "16");
    }

    @Test
    void forgetsTheOuterJobAndKeepsTheUsersSettings() throws IOException {
        String[] outer = ("OMPI_COMM_WORLD_RANK OMPI_MCA_ess OMPI_MCA_orte_hnp_uri PMIX_RANK PMI_SIZE SLURM_NTASKS"
                        + " SLURM_PROCID SLURM_LOCALID SLURM_STEP_ID BLOCKTUNE_LAUNCH_ID TORCHELASTIC_USE_AGENT_STORE")
                .split(" ");
        String[] kept = "OMPI_ALLOW_RUN_AS_ROOT OMPI_MCA_btl OMPI_CC SLURM_JOB_ID SLURM_TMPDIR NCCL_DEBUG".split(" ");
        Map<String, String> inherited = new HashMap<>();
        List.of(outer).forEach(name -> inherited.put(name, "1"));
        List.of(kept).forEach(name -> inherited.put(name, "1"));
        assertThat(of(0, inherited)).doesNotContainKeys(outer).containsKeys(kept);
    }

    @Test
    void givesBackWhatTheLaunchChangedForItself() throws IOException {
        Map<String, String> launch = new HashMap<>(Map.of("SLURM_CPUS_PER_TASK", "4", "MALLOC_ARENA_MAX", ""));
        LaunchVariables.override(launch, "SLURM_CPUS_PER_TASK", null);
        LaunchVariables.override(launch, "MALLOC_ARENA_MAX", "2");
        LaunchVariables.override(launch, "MALLOC_ARENA_MAX", "3");
        LaunchVariables.override(launch, "SLURM_OVERLAP", "1");
        assertThat(of(0, launch))
                .containsEntry("SLURM_CPUS_PER_TASK", "4")
                .containsEntry("MALLOC_ARENA_MAX", "")
                .doesNotContainKey("SLURM_OVERLAP");
    }

    @Test
    void aRankThatSlurmConfinesToItsGpuIsAloneOnItsHost() {
        List<Member> members = Stream.of(1, 2)
                .map(rank -> new Member(rank, "a", "10.0.0.1", 4, List.of("0")))
                .toList();
        assertThat(of(members, 1, false))
                .containsEntry("CUDA_VISIBLE_DEVICES", "0")
                .containsEntry("LOCAL_RANK", "0")
                .containsEntry("LOCAL_WORLD_SIZE", "1")
                .containsEntry("RANK", "1")
                .containsEntry("GROUP_RANK", "1");
    }

    @Test
    void aBlockOfOneIsDistributedOnlyIfItAsks() {
        List<Member> alone = BLOCK.members().subList(0, 1);
        assertThat(of(alone, 0, false))
                .doesNotContainKeys("RANK", "LOCAL_RANK", "WORLD_SIZE")
                .containsKey("MASTER_PORT");
        assertThat(of(alone, 0, true)).containsEntry("LOCAL_RANK", "0").containsEntry("WORLD_SIZE", "1");
    }

    private static Map<String, String> of(List<Member> members, int member, boolean torchrunEnv) {
        Map<String, String> env = new HashMap<>(Map.of("RANK", "40"));
        new CommandEnvironment("s", new BlockPlan(0, members), member, torchrunEnv)
                .apply(env, new Attempt(7, 2, 99, Map.of()), Path.of("/t/7"), 12345);
        return env;
    }

    @Test
    void blocksNeverGetTheSamePortThoughNoneBindsIt() {
        Set<Integer> seen = new HashSet<>();
        for (int block = 0; block < 32; block++) {
            RendezvousPorts ports = new RendezvousPorts("/sweep", block);
            Set<Integer> own = new HashSet<>();
            for (int trial = 0; trial < 20; trial++) {
                own.add(ports.next());
            }
            assertThat(own).doesNotContainAnyElementsOf(seen.isEmpty() ? Set.of(0) : seen);
            seen.addAll(own);
        }
    }

    @Test
    void aPortInUseIsPassedOver() throws IOException {
        RendezvousPorts ports = new RendezvousPorts("/sweep", 0);
        try (ServerSocket taken = new ServerSocket(ports.next())) {
            for (int trial = 0; trial < 20; trial++) {
                assertThat(ports.next()).isNotEqualTo(taken.getLocalPort());
            }
        }
    }
}

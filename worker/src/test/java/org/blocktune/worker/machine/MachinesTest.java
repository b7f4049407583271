package org.blocktune.worker.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.worker.machine.NetworkAddresses.Endpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    @TempDir
    Path bin;

    private Map<String, String> withNvidiaSmi(String script) throws IOException {
        Path program = Files.writeString(bin.resolve("nvidia-smi"), "#!/bin/sh\n" + script);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        return new HashMap<>(Map.of("PATH", bin.toString()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4,5, 6,7|4,5,6,7",
                "GPU-8932f937,MIG-GPU-1a/1/0|GPU-8932f937,MIG-GPU-1a/1/0",
                "0,2,-1,1|0,2",
                "''|''",
                "NoDevFiles|''"
            })
    void theBatchSystemsListOutranksNvidiaSmi(String list, String ids) throws IOException {
        for (String variable : List.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")) {
            Map<String, String> env = withNvidiaSmi("echo 'GPU 9: Tesla T4 (UUID: GPU-9)'");
            env.put(variable, list);
            assertThat(String.join(",", Gpus.find(env).ids())).isEqualTo(ids);
        }
    }

    @Test
    void aCardThatIsSplitCountsAsItsInstances() throws IOException {
        Map<String, String> env = withNvidiaSmi("""
                [ "$1" = -L ] && cat <<END
                GPU 0: NVIDIA A100-SXM4-40GB (UUID: GPU-00000000-aaaa-bbbb-cccc-000000000000)
                  MIG 3g.20gb     Device  0: (UUID: MIG-11111111-aaaa-bbbb-cccc-000000000000)
                  MIG 1g.5gb      Device  1: (UUID: MIG-GPU-00000000/13/0)
                GPU 1: NVIDIA A100-SXM4-40GB (UUID: GPU-22222222-aaaa-bbbb-cccc-000000000000)
                END
                """);
        assertThat(Gpus.find(env).ids())
                .containsExactly(
                        "MIG-11111111-aaaa-bbbb-cccc-000000000000",
                        "MIG-GPU-00000000/13/0",
                        "GPU-22222222-aaaa-bbbb-cccc-000000000000");
    }

    @Test
    void aMissingNvidiaSmiMeansNoGpuAndABrokenOrHungOneAFailedHost() throws IOException {
        assertThat(Gpus.find(Map.of("PATH", bin.toString())).ids()).isEmpty();
        GpuInventory broken = Gpus.find(withNvidiaSmi("echo 'Failed to initialize NVML'; exit 18"));
        assertThat(broken.problem()).contains("18", "NVML");
        GpuInventory hung = Gpus.find(withNvidiaSmi("exec /bin/sleep 600"), Duration.ofMillis(50));
        assertThat(hung.problem()).contains("no answer");
        assertThat(List.of(broken, hung)).extracting(GpuInventory::status).containsOnly(GpuInventory.Status.FAILED);
    }

    @Test
    void theBatchSystemsListDoesNotHideAFailedDriver() throws IOException {
        Map<String, String> env = withNvidiaSmi("echo 'Failed to initialize NVML'; exit 18");
        env.put("CUDA_VISIBLE_DEVICES", "0,1");
        assertThat(Gpus.find(env).status()).isEqualTo(GpuInventory.Status.FAILED);
    }

    @Test
    void aBadCardIsNamedAndLeftOut() throws IOException {
        GpuInventory found = Gpus.find(withNvidiaSmi("""
        echo 'GPU 0: Tesla T4 (UUID: GPU-aa)'
        echo 'Unable to determine the device handle for gpu 0000:3B:00.0: Unknown Error'
        echo 'GPU 2: Tesla T4 (UUID: GPU-cc)'
        exit 255
        """));
        assertThat(found.ids()).containsExactly("GPU-aa", "GPU-cc");
        assertThat(found.problem()).contains("0000:3B:00.0");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"gpu:2||''|GPU-aa,GPU-bb", "(null)||GPU-aa,GPU-bb|GPU-aa,GPU-bb", "gpu:2|1|GPU-bb|GPU-bb"})
    void aSlurmJobTakesOnlyTheGpusThatItWasGiven(String scheduled, String given, String byDefault, String ifAskedFor)
            throws IOException {
        Map<String, String> env = withNvidiaSmi("echo 'GPU 0: T4 (UUID: GPU-aa)'; echo 'GPU 1: T4 (UUID: GPU-bb)'");
        Files.writeString(bin.resolve("sinfo"), "#!/bin/sh\necho '" + scheduled + "'")
                .toFile()
                .setExecutable(true);
        env.put("SLURMD_NODENAME", "n1");
        if (given != null) {
            env.put("SLURM_JOB_GPUS", given);
        }
        assertThat(String.join(",", Gpus.find(env).usable(null).ids())).isEqualTo(byDefault);
        assertThat(String.join(",", Gpus.find(env).usable(1.0).ids())).isEqualTo(ifAskedFor);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"4,5,6,7|2,3|6,7", "|2,3|2,3", "4,5|''|4,5", "4,5|4,5|4,5", "4,5|1,0|5,4"})
    void amdsSecondListChoosesFromTheFirst(String rocr, String hip, String ids) {
        Map<String, String> env = new HashMap<>(Map.of("HIP_VISIBLE_DEVICES", hip));
        if (rocr != null) {
            env.put("ROCR_VISIBLE_DEVICES", rocr);
        }
        List<String> found = Gpus.find(env).ids();
        assertThat(String.join(",", found)).isEqualTo(ids);

        Gpus.show(found.subList(1, 2), env);
        assertThat(env).containsOnly(entry("ROCR_VISIBLE_DEVICES", found.get(1)), entry("CUDA_VISIBLE_DEVICES", "0"));
    }

    @Test
    void choosesTheAddressThatOtherHostsCanReach() throws IOException {
        List<Endpoint> endpoints = List.of(
                new Endpoint("docker0", InetAddress.getByName("172.17.0.1")),
                new Endpoint("eno1", InetAddress.getByName("fd00::1")),
                new Endpoint("eno1", InetAddress.getByName("10.0.0.1")),
                new Endpoint("ib0", InetAddress.getByName("10.1.0.1")));
        assertThat(NetworkAddresses.choose(endpoints, List.of(), Map.of())).isEqualTo("10.0.0.1");
        assertThat(NetworkAddresses.choose(endpoints, List.of("ib0"), Map.of())).isEqualTo("10.1.0.1");
        assertThat(NetworkAddresses.choose(endpoints, List.of("eno1"), Map.of("NCCL_SOCKET_IFNAME", "ib")))
                .isEqualTo("10.1.0.1");
        assertThat(NetworkAddresses.choose(List.of(), List.of(), Map.of())).isEqualTo("127.0.0.1");
    }

    @Test
    void describesThisHost() throws IOException {
        Machine machine = Machines.probe(false);
        byte[] name = new ProcessBuilder("uname", "-n").start().getInputStream().readAllBytes();
        assertThat(machine.host()).isEqualTo(new String(name, StandardCharsets.UTF_8).strip());
        assertThat(machine.affinity()).matches("\\d[\\d,-]*");
        assertThat(machine.gpus().ids()).isEmpty();
    }
}

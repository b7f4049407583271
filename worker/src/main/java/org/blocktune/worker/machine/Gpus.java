package org.blocktune.worker.machine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.transport.launcher.ProgramOutput;
import org.blocktune.transport.message.GpuInventory;

/** Lists the GPUs that this process may use, and shows a child some of them. */
public final class Gpus {
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String ROCR = "ROCR_VISIBLE_DEVICES";
    private static final String HIP = "HIP_VISIBLE_DEVICES";
    private static final Path NVIDIA_DRIVER = Path.of("/dev/nvidiactl");
    private static final Path AMD_DRIVER = Path.of("/dev/kfd");
    /** Without persistence mode, nvidia-smi can take seconds. With a broken driver it may never end. */
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private static final Pattern ID = Pattern.compile("\\d+|(GPU|MIG)-\\S+");

    private Gpus() {}

    /** From the batch system's list if there is one, else from nvidia-smi. */
    public static GpuInventory find(Map<String, String> env) {
        return find(env, TIMEOUT);
    }

    static GpuInventory find(Map<String, String> env, Duration timeout) {
        if (isRocm(env) || env.containsKey(CUDA)) {
            List<String> ids = isRocm(env) ? rocmList(env) : list(env, CUDA);
            Optional<GpuInventory> failure =
                    ids.isEmpty() || isRocm(env) ? Optional.empty() : driverFailure(env, timeout);
            if (failure.isPresent()) {
                return failure.get();
            }
            List<String> numbers = list(env, "SLURM_STEP_GPUS");
            return new GpuInventory(
                    ids,
                    numbers.size() == ids.size() ? numbers : List.of(),
                    GpuInventory.Status.AVAILABLE,
                    ids.isEmpty() && !list(env, HIP).isEmpty() && isRocm(env)
                            ? HIP + " names no position in " + ROCR
                            : null);
        }
        GpuInventory found = Programs.onPath("nvidia-smi", env, Path.of(""))
                .map(program -> NvidiaSmi.list(program, timeout))
                .orElseGet(Gpus::withoutNvidiaSmi);
        String node = env.get("SLURMD_NODENAME");
        return node == null || found.equals(GpuInventory.NONE) ? found : withinSlurmJob(found, node, env, timeout);
    }

    /** Changes a copy of this process's environment so that it shows just {@code ids}, in that order. */
    public static void show(List<String> ids, Map<String, String> env) {
        // HIP takes an empty CUDA_VISIBLE_DEVICES for no list at all, so on AMD only ROCr's list hides a GPU.
        boolean rocm = isRocm(env) || (ids.isEmpty() && Files.exists(AMD_DRIVER));
        env.keySet().removeAll(List.of(ROCR, HIP, "GPU_DEVICE_ORDINAL"));
        if (rocm) {
            // HIP reads CUDA's variable too, as positions among the devices that ROCR_VISIBLE_DEVICES lets through.
            env.put(ROCR, String.join(",", ids));
            env.put(
                    CUDA,
                    IntStream.range(0, ids.size()).mapToObj(Integer::toString).collect(Collectors.joining(",")));
        } else {
            env.put(CUDA, String.join(",", ids));
        }
    }

    /**
     * A batch system hands out the GPUs of a host whose driver has failed, too. A slow nvidia-smi does not count as a
     * failure.
     */
    private static Optional<GpuInventory> driverFailure(Map<String, String> env, Duration timeout) {
        return Programs.onPath("nvidia-smi", env, Path.of(""))
                .map(program -> NvidiaSmi.list(program, timeout))
                .filter(found -> found.status() == GpuInventory.Status.FAILED
                        && String.valueOf(found.problem()).startsWith(NvidiaSmi.EXITED));
    }

    /** As CUDA does, stops at the first entry that is no id: -1, or Slurm's NoDevFiles. */
    private static List<String> list(Map<String, String> env, String variable) {
        return Arrays.stream(env.getOrDefault(variable, "").split(","))
                .map(String::strip)
                .takeWhile(id -> ID.matcher(id).matches())
                .distinct()
                .toList();
    }

    /**
     * HIP's list, or else CUDA's, gives positions in ROCr's. Slurm writes the same ids to all, which narrows nothing.
     */
    private static List<String> rocmList(Map<String, String> env) {
        String second = env.getOrDefault(HIP, "").isEmpty() ? CUDA : HIP;
        List<String> first = list(env, ROCR);
        if (!env.containsKey(ROCR)) {
            return list(env, second);
        } else if (env.getOrDefault(second, "").isEmpty() || list(env, second).equals(first)) {
            return first;
        }
        List<String> chosen = list(env, second).stream()
                .map(id -> id.matches("\\d{1,9}") ? Integer.parseInt(id) : first.indexOf(id))
                .takeWhile(position -> position >= 0 && position < first.size())
                .map(first::get)
                .toList();
        // CUDA's is still Slurm's where the user has narrowed only ROCr's.
        return chosen.isEmpty() && second.equals(CUDA) ? first : chosen;
    }

    /** Slurm sets the variables of both vendors unless it is told which, and then the drivers' device files decide. */
    private static boolean isRocm(Map<String, String> env) {
        return (env.containsKey(ROCR) || (!env.getOrDefault(HIP, "").isEmpty() && !Files.exists(NVIDIA_DRIVER)))
                && (!env.containsKey(CUDA) || (Files.exists(AMD_DRIVER) && !Files.exists(NVIDIA_DRIVER)));
    }

    /** Many laptops have AMD's driver for their display, so that alone does not stop trials. */
    private static GpuInventory withoutNvidiaSmi() {
        if (Files.exists(NVIDIA_DRIVER)) {
            return GpuInventory.failed(
                    "NVIDIA's driver is loaded, but nvidia-smi is not on PATH; list the GPUs in " + CUDA);
        }
        return Files.exists(AMD_DRIVER)
                ? new GpuInventory(
                        List.of(),
                        List.of(),
                        GpuInventory.Status.AVAILABLE,
                        "AMD's driver is loaded, but " + ROCR + " lists no GPUs; set it")
                : GpuInventory.NONE;
    }

    /** Where Slurm does not confine devices, nvidia-smi lists other jobs' GPUs too. */
    private static GpuInventory withinSlurmJob(
            GpuInventory found, String node, Map<String, String> env, Duration timeout) {
        List<String> given = list(env, env.containsKey("SLURM_STEP_GPUS") ? "SLURM_STEP_GPUS" : "SLURM_JOB_GPUS");
        if (!given.isEmpty()) {
            List<String> ids = found.ids().stream()
                    .filter(id -> given.contains(found.identity(id)))
                    .toList();
            return found.ids().size() <= given.size()
                    ? found
                    : new GpuInventory(
                            ids, ids.stream().map(found::identity).toList(), found.status(), found.problem());
        }
        ProgramOutput resources = ProgramOutput.of(
                List.of(
                        Programs.onPath("sinfo", env, Path.of(""))
                                .map(Path::toString)
                                .orElse("sinfo"),
                        "--all",
                        "--noheader",
                        "--nodes=" + node,
                        "--format=%G"),
                env,
                timeout);
        // Where Slurm cannot be asked, the GPUs may be another job's.
        if (!resources.succeeded() || resources.text().contains("gpu")) {
            return new GpuInventory(
                    found.ids(),
                    found.numbers(),
                    GpuInventory.Status.UNALLOCATED,
                    "Slurm gave this job none. Ask for some with --gpus-per-node, or set gpus_per_rank: 0 to run on CPUs");
        }
        // A cluster's nodes often share one image, so those without GPUs have nvidia-smi too.
        return String.valueOf(found.problem()).startsWith(NvidiaSmi.NO_DRIVER) ? GpuInventory.NONE : found;
    }
}

package org.blocktune.cli.launch;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.host.ThisHost;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.worker.machine.Gpus;

/** A Slurm node's names and GPUs, which it prints as a line of JSON before a job is laid out. */
public record SlurmNodeReport(int index, String name, String hostName, GpuInventory gpus) {
    /** The argument of bin/blocktune that prints it. A second says whether to look for GPUs. */
    public static final String COMMAND = "internal-node-report";

    private static final String PREFIX = "blocktune-node ";

    public static void print(boolean wantGpus) {
        Map<String, String> env = System.getenv();
        SlurmNodeReport report = new SlurmNodeReport(
                Integer.parseInt(env.getOrDefault("SLURM_NODEID", "0")),
                env.getOrDefault("SLURMD_NODENAME", ThisHost.name()),
                ThisHost.name(),
                wantGpus ? Gpus.find(env) : GpuInventory.NONE);
        System.out.println(PREFIX + Json.MAPPER.valueToTree(report));
    }

    /** The reports in srun's output, which may have labels and a site's own lines too. */
    static List<SlurmNodeReport> in(String output) {
        return output.lines()
                .filter(line -> line.contains(PREFIX))
                .map(line -> parse(line.substring(line.indexOf(PREFIX) + PREFIX.length())))
                .sorted(Comparator.comparingInt(SlurmNodeReport::index))
                .toList();
    }

    static String without(String output) {
        return output.lines().filter(line -> !line.contains(PREFIX)).collect(Collectors.joining("\n"));
    }

    private static SlurmNodeReport parse(String json) {
        try {
            return Json.MAPPER.readValue(json, SlurmNodeReport.class);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot read what a node said of itself; do all run one version of Blocktune? It said: " + json, e);
        }
    }
}

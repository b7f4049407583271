package org.blocktune.worker.machine;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.transport.launcher.ProgramOutput;
import org.blocktune.transport.message.GpuInventory;

/** Lists a host's NVIDIA GPUs, by their UUIDs: with a card missing, nvidia-smi's numbers need not be CUDA's. */
final class NvidiaSmi {
    /** How the problem starts, if it ran to its end. */
    static final String EXITED = "nvidia-smi exited with status ";
    /** The same, where the driver is not loaded. */
    static final String NO_DRIVER = EXITED + "9:";

    private static final Pattern CARD = Pattern.compile("GPU (\\d+): .*\\(UUID: (GPU-[^)]+)\\)\\s*");
    private static final Pattern INSTANCE = Pattern.compile("\\s+MIG .*\\(UUID: (MIG-[^)]+)\\)\\s*");

    private NvidiaSmi() {}

    /** Reads {@code nvidia-smi -L}. A card that is split into MIG instances counts as those instances. */
    static GpuInventory list(Path program, Duration timeout) {
        ProgramOutput output = ProgramOutput.of(List.of(program.toString(), "-L"), System.getenv(), timeout);
        if (output.status() == null) {
            return GpuInventory.failed("nvidia-smi gave no answer in " + timeout.toSeconds() + " s");
        }
        Map<String, String> numbers = new LinkedHashMap<>();
        List<String> complaints = new ArrayList<>();
        String card = "";
        for (String line : output.text().lines().filter(text -> !text.isBlank()).toList()) {
            Matcher whole = CARD.matcher(line);
            Matcher instance = INSTANCE.matcher(line);
            if (whole.matches()) {
                card = whole.group(2);
                numbers.put(card, whole.group(1));
            } else if (instance.matches()) {
                numbers.remove(card);
                numbers.put(instance.group(1), instance.group(1));
            } else {
                complaints.add(line.strip());
            }
        }
        String problem = EXITED + output.status() + ": "
                + (complaints.isEmpty()
                        ? "it gave no reason"
                        : String.join(" ", complaints.subList(0, Math.min(8, complaints.size()))));
        if (numbers.isEmpty()) {
            return complaints.isEmpty() && output.succeeded() ? GpuInventory.NONE : GpuInventory.failed(problem);
        }
        boolean cardIsBad = !output.succeeded() || complaints.stream().anyMatch(line -> line.startsWith("Unable to"));
        return new GpuInventory(
                List.copyOf(numbers.keySet()),
                List.copyOf(numbers.values()),
                GpuInventory.Status.AVAILABLE,
                cardIsBad ? problem : null);
    }
}

package org.blocktune.coordinator.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.PinnedVariable;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Member;

/** Holds the GPUs and the port that a command chooses for itself against the allocation. */
public final class PinnedVariableCheck {
    private static final String PORT = "MASTER_PORT";
    private static final String INSIST = " To keep it, add allow: [pinned_variables] under objective.";

    private PinnedVariableCheck() {}

    public static boolean chooseGpus(List<PinnedVariable> pins) {
        return pins.stream().anyMatch(pin -> !pin.name().equals(PORT));
    }

    /**
     * The blocks with the GPUs that their trials really use.
     *
     * @throws BadInputException if blocks would share what is pinned, or it lies outside the allocation
     */
    public static List<BlockPlan> apply(
            List<PinnedVariable> pins, List<BlockPlan> blocks, Map<Integer, Machine> machines) {
        List<BlockPlan> result = blocks;
        for (PinnedVariable pin : pins) {
            boolean port = pin.name().equals(PORT);
            boolean harmless = port
                    ? blocks.get(0).members().size() == 1
                    : pin.inScript()
                            && machines.values().stream()
                                    .allMatch(machine -> machine.gpus().ids().isEmpty());
            String sets = pin.place() + " sets " + pin.name() + " to " + pin.value();
            if (!harmless && blocks.size() > 1) {
                throw new BadInputException(sets + ", so all " + blocks.size() + " blocks would use the same "
                        + (port ? "port" : "GPU") + ". Remove that, and each block gets its own."
                        + (port ? "" : " To choose the sweep's GPUs, set the variable before blocktune starts.")
                        + INSIST);
            }
            if (!harmless && !port && pin.value().matches("[\\w, -]+")) {
                result = List.of(withGpus(blocks.get(0), pin, sets, machines));
            }
        }
        return result;
    }

    private static BlockPlan withGpus(
            BlockPlan block, PinnedVariable pin, String sets, Map<Integer, Machine> machines) {
        List<String> ids = List.of(pin.value().strip().split(" *, *"));
        List<Member> members = new ArrayList<>();
        for (Member member : block.members()) {
            GpuInventory gpus =
                    Objects.requireNonNull(machines.get(member.rank())).gpus();
            // A card that was found by its UUID may be chosen by its number.
            List<String> held = gpus.ids().stream()
                    .map(id -> id.startsWith("GPU-") && !ids.contains(id) ? gpus.identity(id) : id)
                    .toList();
            if (!held.isEmpty() && !held.containsAll(ids)) {
                throw new BadInputException(sets + ", but on " + member.host() + " this job holds only the GPUs "
                        + String.join(",", held) + ". Remove that, and trials get the job's own." + INSIST);
            }
            List<Member> local = block.members().stream()
                    .filter(other -> other.host().equals(member.host()))
                    .toList();
            int index = local.indexOf(member);
            List<String> own = ids.subList(index * ids.size() / local.size(), (index + 1) * ids.size() / local.size());
            members.add(new Member(
                    member.rank(),
                    member.host(),
                    member.address(),
                    member.threads(),
                    held.isEmpty() ? List.of() : own));
        }
        return new BlockPlan(block.index(), members);
    }
}

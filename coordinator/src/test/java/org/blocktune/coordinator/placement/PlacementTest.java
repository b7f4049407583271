package org.blocktune.coordinator.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Member;
import org.junit.jupiter.api.Test;

class PlacementTest {
    /** Ranks from 1, a letter of {@code hosts} each; every host has 8 cores and those GPUs. */
    private static SortedMap<Integer, Machine> ranks(String hosts, String... gpus) {
        return numbered(Stream.of(hosts.split("")).map(host -> new Machine(host, host, 8, 8, List.of(gpus))));
    }

    private static SortedMap<Integer, Machine> numbered(Stream<Machine> machines) {
        SortedMap<Integer, Machine> ranks = new TreeMap<>();
        machines.forEach(machine -> ranks.put(ranks.size() + 1, machine));
        return ranks;
    }

    private static Stream<Member> members(Placement placement) {
        return placement.blocks().stream().flatMap(block -> block.members().stream());
    }

    /** As in "0,1 2,3 | 4,5 6,7": a member's GPUs, members, and blocks. */
    private static String gpus(Placement placement) {
        return placement.blocks().stream()
                .map(block -> block.members().stream()
                        .map(member -> String.join(",", member.gpus()))
                        .collect(Collectors.joining(" ")))
                .collect(Collectors.joining(" | "));
    }

    private static void refused(SortedMap<Integer, Machine> ranks, int size, Double gpus, String... parts) {
        assertThatThrownBy(() -> Placement.of(ranks, size, gpus))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(parts);
    }

    @Test
    void blocksStayOnOneHostInAnyOrderOfRanks() {
        Placement placement = Placement.of(ranks("babababa"), 2, null);
        assertThat(placement.blocks())
                .extracting(BlockPlan::ranks)
                .containsExactly(List.of(1, 3), List.of(2, 4), List.of(5, 7), List.of(6, 8));
        assertThat(placement.blocks()).extracting(BlockPlan::index).containsExactly(0, 1, 2, 3);
        assertThat(placement.warnings()).isEmpty();
    }

    @Test
    void whatIsLeftSpansFewHostsWithEachHostsRanksAdjacent() {
        assertThat(Placement.of(ranks("abcdabca"), 4, null).blocks())
                .extracting(block -> block.members().stream().map(Member::host).collect(Collectors.joining()))
                .containsExactly("aaad", "bbcc");
    }

    @Test
    void givesCountsThatFit() {
        assertThat(Placement.of(ranks("aaaaa"), 2, null).warnings())
                .singleElement()
                .asString()
                .contains("1 worker rank of 5", "-n 5", "--local 4", "--ranks 7");
        refused(ranks("aaa"), 4, null, "needs 4", "has 3", "-n 5", "--local 4");
        refused(new TreeMap<>(), 1, null, "has 0", "-n 2");
    }

    @Test
    void handsOutOneSeveralOrAFraction() {
        assertThat(gpus(Placement.of(ranks("aaaaa", "4", "5", "6", "7"), 2, null)))
                .isEqualTo("4 5 | 6 7");
        assertThat(gpus(Placement.of(ranks("ab", "4", "5"), 1, 2.0))).isEqualTo("4,5 | 4,5");
        assertThat(gpus(Placement.of(ranks("aaaaaa", "0", "1", "2"), 2, 0.5))).isEqualTo("0 1 | 2 0 | 1 2");
        assertThat(gpus(Placement.of(ranks("aaa", "0"), 1, 0.33))).isEqualTo("0 | 0 | 0");
        assertThat(members(Placement.of(ranks("aa", "0"), 1, 0.0)))
                .allMatch(member -> member.gpus().isEmpty());
    }

    @Test
    void refusesOnlyWhatCannotFitAndNeverSharesWithinABlock() {
        for (int cards = 1; cards <= 5; cards++) {
            String[] ids = IntStream.range(0, cards).mapToObj(Integer::toString).toArray(String[]::new);
            for (int size = 1; size <= cards; size++) {
                for (int sharers = 1; sharers <= 10; sharers++) {
                    int workers = cards * sharers / size * size;
                    Placement full = Placement.of(ranks("a".repeat(workers), ids), size, 1.0 / sharers);
                    full.blocks()
                            .forEach(block -> assertThat(block.members())
                                    .extracting(Member::gpus)
                                    .doesNotHaveDuplicates());
                    long most = sharers;
                    assertThat(members(full)
                                    .collect(Collectors.groupingBy(Member::gpus, Collectors.counting()))
                                    .values())
                            .allMatch(users -> users <= most);
                    refused(ranks("a".repeat(workers + size), ids), size, 1.0 / sharers, "gpus_per_rank");
                }
            }
        }
    }

    @Test
    void aShortageNamesTheCountsAndTheMend() {
        refused(
                ranks("aaaaa", "0", "1"),
                1,
                null,
                "a has 2 GPUs (0,1)",
                "5 worker ranks",
                "-n 3",
                "gpus_per_rank: 0.33");
        refused(ranks("aa", "0"), 2, 0.5, "must have 2 GPUs", "never shared within a block");
        refused(ranks("a"), 1, 1.0, "a has 0 GPUs", "gpus_per_rank: 0");
        refused(ranks("a", "0", "1"), 1, 1.5, "whole number");
    }

    @Test
    void aRankGetsOnlyWhatItSees() {
        Machine both = new Machine("a", "a", 8, 8, List.of("0", "1"));
        Machine first = new Machine("a", "a", 8, 8, List.of("0"));
        assertThat(gpus(Placement.of(numbered(Stream.of(both, first)), 2, null)))
                .isEqualTo("1 0");
        Machine others = new Machine("a", "a", 8, 8, List.of("1", "2"));
        refused(numbered(Stream.of(first, first, others)), 1, null, "rank 2 sees only [0]");
    }

    @Test
    void warnsOfGpusThatAreIdleMissingOrUnfitForABlock() {
        Machine broken = new Machine("b", "b", 8, "0-7", false, GpuInventory.failed("nvidia-smi gave no answer"));
        Machine good = new Machine("a", "a", 8, 8, List.of("0", "1", "2"));
        assertThat(String.join(
                        "\n",
                        Placement.of(numbered(Stream.of(good, broken, new Machine("c", "c", 8, 8, List.of()))), 1, null)
                                .warnings()))
                .contains(
                        "b takes no trials",
                        "no answer",
                        "trials on c get no GPU, though those on other hosts do",
                        "2 GPUs will stay idle");
        assertThat(Placement.of(ranks("aa", "MIG-1", "MIG-2"), 2, null).warnings())
                .singleElement()
                .asString()
                .contains("MIG");
        assertThat(Placement.of(ranks("aa", "MIG-1", "MIG-2"), 1, null).warnings())
                .isEmpty();
    }

    @Test
    void aHostWhoseGpusHaveFailedTakesNoTrials() {
        Machine broken = new Machine("b", "b", 8, "0-7", false, GpuInventory.failed("NVML is broken"));
        Machine good = new Machine("a", "a", 8, 8, List.of("0"));
        assertThat(members(Placement.of(numbered(Stream.of(broken, good)), 1, null)))
                .extracting(Member::host)
                .containsExactly("a");
        refused(numbered(Stream.of(broken)), 1, null, "NVML is broken", "gpus_per_rank: 0");
        assertThat(members(Placement.of(numbered(Stream.of(broken)), 1, 0.0))).hasSize(1);
    }

    @Test
    void tasksThatSlurmConfinesHaveDifferentGpusUnderOneId() {
        Stream<Machine> tasks = Stream.of("2", "3")
                .map(number -> new Machine(
                        "a",
                        "a",
                        8,
                        "0-7",
                        false,
                        new GpuInventory(List.of("0"), List.of(number), GpuInventory.Status.AVAILABLE, null)));
        Placement placement = Placement.of(numbered(tasks), 2, null);
        assertThat(gpus(placement)).isEqualTo("0 0");
        assertThat(placement.warnings()).isEmpty();
    }

    @Test
    void ranksShareTheCoresThatTheyHaveInCommon() {
        Machine socket = new Machine("a", "a", 8, "0-7", false, GpuInventory.NONE);
        Machine core = new Machine("a", "a", 2, "8,24", true, GpuInventory.NONE);
        Placement placement = Placement.of(numbered(Stream.of(socket, socket, socket, core)), 1, null);
        assertThat(members(placement)).extracting(Member::threads).containsExactly(2, 2, 2, 2);
        assertThat(placement.warnings()).singleElement().asString().contains("1 worker rank is", "--bind-to none");
        assertThat(members(Placement.of(ranks("aab"), 1, null)))
                .extracting(Member::threads)
                .containsExactly(4, 4, 8);
    }
}

package org.blocktune.examples.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.examples.scheduling.Instance.Job;
import org.blocktune.examples.scheduling.Instance.Task;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TaskScheduleTest {
    /** Tasks 0 and 1 are a chain. Task 2 fits beside task 1, but not beside task 0. */
    private static final Instance SMALL = new Instance(
            10,
            List.of(
                    new Job(List.of(new Task(3, 6, List.of()), new Task(5, 4, List.of(0)))),
                    new Job(List.of(new Task(2, 6, List.of())))));

    @Test
    void eachHeuristicFollowsItsRuleAndAnEdgeOverrulesIt() {
        TaskSchedule shortest = TaskSchedule.of(Dag.of(SMALL), Heuristic.SHORTEST_FIRST);
        assertThat(shortest.starts()).containsExactly(2, 5, 0);
        assertThat(TaskSchedule.of(Dag.of(SMALL), Heuristic.CRITICAL_PATH).starts())
                .containsExactly(0, 3, 3);
        assertThat(shortest.with(new Edge(0, 2)).starts()).containsExactly(0, 3, 3);
        assertThatThrownBy(() -> shortest.with(new Edge(1, 0))).hasMessageContaining("do not compete");
    }

    @Test
    void theCheckerRefusesEachKindOfFault() {
        assertThat(Checker.makespan(SMALL, new int[] {0, 3, 3})).isEqualTo(8);
        assertThatThrownBy(() -> Checker.makespan(SMALL, new int[] {0, 2, 3}))
                .hasMessage("task 1 starts before task 0 ends");
        assertThatThrownBy(() -> Checker.makespan(SMALL, new int[] {0, 3, 2}))
                .hasMessage("12 of 10 is in use at time 2");
        assertThatThrownBy(() -> Checker.makespan(SMALL, new int[] {0, 3, -2})).hasMessageContaining("before time 0");
        assertThatThrownBy(() -> Checker.makespan(SMALL, new int[] {0, 3})).hasMessageContaining("for 3 tasks");
    }

    /** A cycle would leave tasks unscheduled, at time 0, which the checker refuses. */
    @ParameterizedTest
    @EnumSource
    void addingEdgesUntilNoneIsLeftKeepsEveryScheduleValid(Heuristic heuristic) {
        SplittableRandom random = new SplittableRandom(0);
        Policy policy = new Policy(4, 1, 0);
        for (Instance instance : Instances.generate(5, 20, 1)) {
            ScheduleFeatures state = ScheduleFeatures.of(TaskSchedule.of(Dag.of(instance), heuristic));
            for (int edges = 0; !state.isFinal(); edges++) {
                Edge edge = policy.evaluate(state).draw(random).edge();
                TaskSchedule next = state.schedule().with(edge);
                assertThat(Checker.makespan(instance, next.starts())).isEqualTo(next.makespan());
                assertThat(next.starts()[edge.to()]).isGreaterThanOrEqualTo(next.end(edge.from()));
                assertThat(edges).isLessThan(20 * 19 / 2);
                state = ScheduleFeatures.of(next);
            }
            assertThat(state.schedule().makespan())
                    .as("one task at a time")
                    .isEqualTo(Math.round(state.meanDuration() * 20));
        }
    }
}

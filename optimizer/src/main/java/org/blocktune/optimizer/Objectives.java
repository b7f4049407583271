package org.blocktune.optimizer;

import java.util.List;

/**
 * What a search optimizes: a goal for each objective, and how many constraints its results must meet. Constraints on the
 * parameters alone belong to the space.
 */
public record Objectives(List<Goal> goals, int constraints) {
    /** The cost of a hypervolume grows exponentially with the number of objectives. */
    public static final int MAX_GOALS = 4;

    public Objectives {
        goals = List.copyOf(goals);
        if (goals.isEmpty() || goals.size() > MAX_GOALS || constraints < 0) {
            throw new IllegalArgumentException("there are " + goals.size() + " objectives and " + constraints
                    + " constraints. Give 1 to " + MAX_GOALS + " objectives, and 0 or more constraints.");
        }
    }

    /** With no constraints. */
    public static Objectives of(Goal... goals) {
        return new Objectives(List.of(goals), 0);
    }

    public Objectives withConstraints(int count) {
        return new Objectives(goals, count);
    }
}

package org.blocktune.examples.lattice;

/** The nine velocities of a two-dimensional lattice, and their equilibrium (Qian, d'Humières and Lallemand 1992). */
final class D2Q9 {
    static final int DIRECTIONS = 9;
    static final int[] X = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    static final int[] Y = {0, 0, 1, 0, -1, 1, 1, -1, -1};

    private static final double[] WEIGHT = {
        4.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 9, 1.0 / 36, 1.0 / 36, 1.0 / 36, 1.0 / 36
    };

    private D2Q9() {}

    /** w ρ (1 + 3 c·u + 9/2 (c·u)² − 3/2 u²), for the direction's weight w and velocity c. */
    static double equilibrium(int direction, double density, double velocityX, double velocityY) {
        double along = X[direction] * velocityX + Y[direction] * velocityY;
        double speedSquared = velocityX * velocityX + velocityY * velocityY;
        return WEIGHT[direction] * density * (1 + 3 * along + 4.5 * along * along - 1.5 * speedSquared);
    }

    /** Writes the density and velocity of a cell's populations at {@code index}, in the order of a {@link FlowField}. */
    static void moments(double[] populations, double[] result, int index) {
        double density = 0;
        double momentumX = 0;
        double momentumY = 0;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            density += populations[direction];
            momentumX += X[direction] * populations[direction];
            momentumY += Y[direction] * populations[direction];
        }
        result[index + FlowField.DENSITY] = density;
        result[index + FlowField.VELOCITY_X] = momentumX / density;
        result[index + FlowField.VELOCITY_Y] = momentumY / density;
    }
}

package org.blocktune.examples.byzantine;

import java.util.function.LongSupplier;

/**
 * Says when a periodic task, such as saving a checkpoint, is due. Only the leader asks, so the ranks' clocks need not
 * agree.
 */
@FunctionalInterface
interface Periodicity {
    /** Call this once after each step. */
    boolean isDue(int step);

    /**
     * Reads a setting such as {@code 25}, for every 25 steps, or {@code 2.5s}, for every 2.5 seconds.
     *
     * @param clock in nanoseconds
     */
    static Periodicity parse(String name, String text, LongSupplier clock) {
        if (text.matches("[1-9]\\d{0,8}")) {
            int steps = Integer.parseInt(text);
            return step -> step % steps == 0;
        }
        if (text.matches("\\d+(\\.\\d+)?s")) {
            double period = 1e9 * Double.parseDouble(text.substring(0, text.length() - 1));
            return new Periodicity() {
                private long last = clock.getAsLong();

                @Override
                public boolean isDue(int step) {
                    long now = clock.getAsLong();
                    if (now - last < period) {
                        return false;
                    }
                    last = now;
                    return true;
                }
            };
        }
        throw new IllegalArgumentException(
                name + " is '" + text + "': give steps, such as 25, or seconds, such as 10s");
    }
}

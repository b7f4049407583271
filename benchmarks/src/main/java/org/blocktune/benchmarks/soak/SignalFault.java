package org.blocktune.benchmarks.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A signal, and which process gets it. */
record SignalFault(Target target, Signal signal) {
    enum Target {
        LAUNCHER,
        RANK_0,
        LEADER,
        MEMBER
    }

    enum Signal {
        KILL,
        TERM,
        STOP
    }

    /** Each twelve faults in a row are all the kinds, shuffled, so that a short soak misses none. */
    static List<SignalFault> shuffled(int count, Random random) {
        List<SignalFault> faults = new ArrayList<>();
        while (faults.size() < count) {
            List<SignalFault> allKinds = new ArrayList<>();
            for (Target target : Target.values()) {
                for (Signal signal : Signal.values()) {
                    allKinds.add(new SignalFault(target, signal));
                }
            }
            Collections.shuffle(allKinds, random);
            faults.addAll(allKinds);
        }
        return faults.subList(0, count);
    }
}

package org.blocktune.model.sweep;

import java.util.List;

/**
 * Where and when an attempt ran.
 *
 * @param block -1 where the file does not say
 * @param hosts each host once
 * @param gpus each as its rank's host knows it
 * @param started milliseconds since 1970; 0 where the file does not say
 * @param seconds 0 while it runs
 */
public record AttemptRecord(
        int block, List<Integer> ranks, List<String> hosts, List<String> gpus, long started, double seconds) {
    public static final AttemptRecord UNKNOWN = new AttemptRecord(-1, List.of(), List.of(), List.of(), 0, 0);

    public AttemptRecord {
        ranks = List.copyOf(ranks);
        hosts = List.copyOf(hosts);
        gpus = List.copyOf(gpus);
    }

    public AttemptRecord lasting(double length) {
        return new AttemptRecord(block, ranks, hosts, gpus, started, length);
    }
}

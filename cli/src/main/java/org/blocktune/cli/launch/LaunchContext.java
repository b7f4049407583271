package org.blocktune.cli.launch;

import java.util.Optional;
import org.blocktune.coordinator.WorkerConnections;

/** Tells a command whether it runs as rank 0 of an MPI job. */
@FunctionalInterface
public interface LaunchContext {
    /** The job, if this process is rank 0 of one. */
    Optional<MpiJob> mpiJob();

    /** The link to the workers, and the library and the binding that it runs on. */
    record MpiJob(WorkerConnections connections, String library) {}
}

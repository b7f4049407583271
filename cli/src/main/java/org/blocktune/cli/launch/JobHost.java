package org.blocktune.cli.launch;

import org.blocktune.transport.message.GpuInventory;

/**
 * A host that a job may use.
 *
 * @param name as the launcher knows it; empty where only the launcher knows
 * @param hostName as its own kernel knows it
 * @param gpus those that the job may use there
 * @param cpuWorkers how many workers it gets where no GPU is used
 */
record JobHost(String name, String hostName, GpuInventory gpus, int cpuWorkers) {}

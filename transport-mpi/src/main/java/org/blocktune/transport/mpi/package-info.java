/**
 * The transport on MPI, through Open MPI's Java bindings or any MPI's C library. Internal. Nothing here waits inside MPI,
 * which would burn a core.
 */
package org.blocktune.transport.mpi;

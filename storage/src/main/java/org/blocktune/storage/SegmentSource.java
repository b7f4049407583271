package org.blocktune.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The bytes of a journal's segments: files in a sweep's directory, or the simulation's memory. */
public interface SegmentSource {
    /** The highest segment number, even if that segment is empty; 0 if there is no journal. */
    int newest() throws IOException;

    /** Throws {@link NoSuchFileException} if the segment is missing. */
    InputStream open(int segment, long offset) throws IOException;

    /** The file that an error about this segment names. */
    Path path(int segment);
}

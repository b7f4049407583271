package org.blocktune.model;

import org.jspecify.annotations.Nullable;

/**
 * Who besides its owner may read a file that is made from a sweep file. The umask may allow less.
 *
 * @param group the one group that may, or null for none; it does not matter where {@code everyone} may
 */
public record FileAccess(boolean everyone, @Nullable String group) {
    public static final FileAccess EVERYONE = new FileAccess(true, null);
    public static final FileAccess OWNER = new FileAccess(false, null);

    /** Those whom both allow. */
    public FileAccess and(FileAccess other) {
        if (everyone || other.everyone) {
            return everyone ? other : this;
        }
        return equals(other) ? this : OWNER;
    }
}

package org.blocktune.storage;

import java.io.IOException;

/** The coordinator may write no more: its directory was moved or deleted, or another coordinator has taken it over. */
public final class DirectoryLostException extends IOException {
    private static final long serialVersionUID = 1L;

    DirectoryLostException(String message) {
        super(message);
    }
}

package org.blocktune.worker.runner;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** Explains the errors of an objective that needs a part of Java which the wheel's runtime leaves out. */
public final class MissingModules {
    private static final Pattern JDK_CLASS =
            Pattern.compile("(?s)(Could not initialize class )?(javax?|jdk|sun|com[./]sun|org[./](w3c|ietf))[./].*");
    private static final int DEEPEST_CAUSE = 20;

    private MissingModules() {}

    /** A sentence to add to the error, with the full stop before it; empty where the runtime is not the cause. */
    public static String advice(Throwable thrown) {
        Path ownRuntime = Path.of(System.getProperty("blocktune.home", ""), "runtime");
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (ownRuntime.equals(Path.of(System.getProperty("java.home"))) && isMissingPart(cause)) {
                return ". The Java that comes with Blocktune's wheel is cut down, and may lack this. To use a full one, of"
                        + " version 17 or newer, set BLOCKTUNE_JAVA_HOME to its folder";
            }
        }
        return "";
    }

    private static boolean isMissingPart(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        return thrown instanceof UnsupportedClassVersionError
                || (thrown instanceof UnsatisfiedLinkError && message.contains("awt"))
                || ((thrown instanceof NoClassDefFoundError || thrown instanceof ClassNotFoundException)
                        && JDK_CLASS.matcher(message).matches());
    }
}

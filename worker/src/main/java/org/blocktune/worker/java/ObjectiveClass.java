package org.blocktune.worker.java;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.runner.MissingModules;

/** Finds the user's class. */
public final class ObjectiveClass {
    private ObjectiveClass() {}

    /** Throws {@link BadInputException} unless the class can serve as an objective. Runs none of its code. */
    public static void check(ObjectiveSpec.JavaClass spec) {
        constructor(spec);
    }

    /** Calls the class's {@code checkArgs}, if it has one, and throws what that throws as {@link BadInputException}. */
    public static void checkArgs(ObjectiveSpec.JavaClass spec) {
        try {
            Method check = constructor(spec).getDeclaringClass().getMethod("checkArgs", Params.class);
            if (!Modifier.isStatic(check.getModifiers())) {
                throw new BadInputException("checkArgs of class " + spec.name() + " must be static");
            }
            check.invoke(null, Params.of(spec.args()));
        } catch (NoSuchMethodException optional) {
            // The method is optional.
        } catch (InvocationTargetException e) {
            Throwable thrown = Objects.requireNonNullElse(e.getCause(), e);
            boolean plain = thrown instanceof IllegalArgumentException && thrown.getMessage() != null;
            throw new BadInputException(
                    plain ? String.valueOf(thrown.getMessage()) : thrown + MissingModules.advice(thrown), e);
        } catch (IllegalAccessException | LinkageError e) {
            throw new BadInputException(
                    "class " + spec.name() + " cannot be loaded (" + Objects.requireNonNullElse(e.getCause(), e) + ")"
                            + MissingModules.advice(e),
                    e);
        }
    }

    /** Loads the class in a loader of its own, and makes an instance; throws what its constructor throws. */
    public static Objective instantiate(ObjectiveSpec.JavaClass spec) throws Exception {
        try {
            return constructor(spec).newInstance();
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }

    private static Constructor<? extends Objective> constructor(ObjectiveSpec.JavaClass spec) {
        String subject = "class " + spec.name();
        try {
            Class<?> type = Class.forName(spec.name(), false, loader(spec.classpath()));
            if (!Objective.class.isAssignableFrom(type)) {
                throw new BadInputException(
                        subject + " is no Objective; make it implement " + Objective.class.getName());
            }
            if (!Modifier.isPublic(type.getModifiers()) || Modifier.isAbstract(type.getModifiers())) {
                throw new BadInputException(subject + " must be public, and not abstract");
            }
            return type.asSubclass(Objective.class).getConstructor();
        } catch (ClassNotFoundException e) {
            throw new BadInputException(
                    subject + " was not found"
                            + (spec.classpath().isEmpty() ? "" : " in " + String.join(", ", spec.classpath()))
                            + "; give its full name, and list its jar or folder in objective.classpath",
                    e);
        } catch (NoSuchMethodException e) {
            throw new BadInputException(subject + " needs a public constructor without arguments", e);
        } catch (UnsupportedClassVersionError e) {
            int java = Runtime.version().feature();
            throw new BadInputException(
                    subject + " was compiled for a newer Java than " + java + "; compile it with --release " + java
                            + MissingModules.advice(e),
                    e);
        } catch (LinkageError e) {
            throw new BadInputException(
                    subject + " cannot be loaded (" + e + "); list all that it needs in objective.classpath"
                            + MissingModules.advice(e),
                    e);
        }
    }

    private static List<Path> jarsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().matches("(?is).*\\.jar"))
                    .sorted()
                    .toList();
        }
    }

    private static ClassLoader loader(List<String> classpath) {
        List<URL> urls = new ArrayList<>();
        for (String entry : classpath) {
            try {
                for (Path path : entry.endsWith("/*")
                        ? jarsIn(Path.of(entry.substring(0, entry.length() - 1)))
                        : List.of(Path.of(entry))) {
                    urls.add(path.toUri().toURL());
                }
            } catch (IOException e) {
                throw new BadInputException("objective.classpath: cannot read " + entry, e);
            }
        }
        return new ObjectiveLoader(urls.toArray(URL[]::new));
    }
}

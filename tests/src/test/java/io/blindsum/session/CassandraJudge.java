package io.blindsum.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cassandra's own parser and types, as the judge of ours. They live in a class loader of their own,
 * since the server's Netty, SLF4J and driver differ from the client's.
 */
final class CassandraJudge {
  private static final ClassLoader SERVER = serverLoader();
  private static final Map<String, Method> METHODS = new ConcurrentHashMap<>();

  static {
    Object rootLogger = call(load("org.slf4j.LoggerFactory"), "getLogger", "ROOT");
    call(rootLogger, "detachAndStopAllAppenders");
    call(server("config.DatabaseDescriptor"), "clientInitialization");
  }

  private CassandraJudge() {}

  /** Cassandra refused the input. */
  static final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Rejection(Throwable cause) {
      super(cause);
    }
  }

  /** One of Cassandra's types. Its methods throw {@link Rejection}. */
  record Type(Object type) {
    void validate(ByteBuffer value) {
      call(type, "validate", value.duplicate());
    }

    void compose(ByteBuffer value) {
      call(type, "compose", value.duplicate());
    }

    int compare(ByteBuffer left, ByteBuffer right) {
      return (Integer) call(type, "compare", left.duplicate(), right.duplicate());
    }

    String toJson(ByteBuffer value) {
      Object version = constant("transport.ProtocolVersion", "V5");
      return (String) call(type, "toJSONString", value.duplicate(), version);
    }

    ByteBuffer fromString(String text) {
      ByteBuffer value = (ByteBuffer) call(type, "fromString", text);
      validate(value);
      return value;
    }

    ByteBuffer fromJson(String json) {
      Object term =
          call(type, "fromJSONObject", call(server("utils.JsonUtils"), "decodeJson", json));
      ByteBuffer value =
          (ByteBuffer) call(term, "bindAndGet", constant("cql3.QueryOptions", "DEFAULT"));
      validate(value);
      return value;
    }
  }

  static Type type(String cql) {
    Object noUserTypes = call(server("schema.Types"), "none");
    return new Type(call(server("schema.CQLTypeParser"), "parse", "shop", cql, noUserTypes));
  }

  /** Cassandra's complaint about the statement's syntax, if it has one. */
  static Optional<String> syntaxError(String cql) {
    try {
      Object lexer = create(server("cql3.CqlLexer"), create(antlr("ANTLRStringStream"), cql));
      Object parser = create(server("cql3.CqlParser"), create(antlr("CommonTokenStream"), lexer));
      Object errors = create(server("cql3.ErrorCollector"), cql);
      call(lexer, "addErrorListener", errors);
      call(parser, "addErrorListener", errors);
      call(parser, "query");
      call(errors, "throwFirstSyntaxError");
      return Optional.empty();
    } catch (Rejection e) {
      return Optional.of(e.getCause().toString());
    }
  }

  private static Object call(Object target, String name, Object... arguments) {
    Class<?> type = target instanceof Class<?> holder ? holder : target.getClass();
    Method method =
        METHODS.computeIfAbsent(
            type.getName() + "." + name,
            key ->
                Stream.of(type.getMethods())
                    .filter(m -> m.getName().equals(name) && fit(m.getParameterTypes(), arguments))
                    .findFirst()
                    .orElseThrow());
    try {
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof LinkageError broken) {
        throw broken;
      }
      throw new Rejection(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Object create(Class<?> type, Object... arguments) {
    try {
      return Stream.of(type.getConstructors())
          .filter(constructor -> fit(constructor.getParameterTypes(), arguments))
          .findFirst()
          .orElseThrow()
          .newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName(), e);
    }
  }

  private static boolean fit(Class<?>[] parameters, Object[] arguments) {
    return parameters.length == arguments.length
        && IntStream.range(0, arguments.length)
            .allMatch(i -> parameters[i].isInstance(arguments[i]));
  }

  private static Object constant(String className, String name) {
    try {
      return server(className).getField(name).get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Class<?> server(String name) {
    return load("org.apache.cassandra." + name);
  }

  private static Class<?> antlr(String name) {
    return load("org.antlr.runtime." + name);
  }

  private static Class<?> load(String name) {
    try {
      return SERVER.loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(name, e);
    }
  }

  private static ClassLoader serverLoader() {
    try (InputStream list =
        CassandraJudge.class.getResourceAsStream("/io/blindsum/cluster/cassandra.classpath")) {
      List<URL> jars = new ArrayList<>();
      for (String jar :
          new String(list.readAllBytes(), UTF_8).strip().split(File.pathSeparator, -1)) {
        jars.add(Path.of(jar).toUri().toURL());
      }
      return new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

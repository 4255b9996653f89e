package io.blindsum.spark.internal;

import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import java.util.Base64;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;

/**
 * Takes a keyring's Paillier moduli to the executors, which cannot multiply cells without them.
 * They are no secret: a server that adds cells gets them too.
 */
public final class PublicKeys {
  /** A task has its session's settings among its properties, if their names start with "spark". */
  private static final String PROPERTY = "spark.blindsum.paillier-moduli";

  private PublicKeys() {}

  /** Gives them to every later query of a session. */
  public static void share(SparkSession spark, Keyring keyring) {
    spark.conf().set(PROPERTY, encode(keyring));
  }

  /** Gives them to the jobs that an action starts. */
  static <T> T shareDuring(SparkContext context, Keyring keyring, Supplier<T> action) {
    String before = context.getLocalProperty(PROPERTY);
    context.setLocalProperty(PROPERTY, encode(keyring));
    try {
      return action.get();
    } finally {
      context.setLocalProperty(PROPERTY, before);
    }
  }

  /** An empty sum with those that the running task was given, if any. */
  static PartialSum ofTask() {
    TaskContext task = TaskContext.get();
    String encoded = task == null ? null : task.getLocalProperty(PROPERTY);
    return encoded == null
        ? new PartialSum()
        : PartialSum.fromBytes(Base64.getDecoder().decode(encoded));
  }

  private static String encode(Keyring keyring) {
    return Base64.getEncoder().encodeToString(PartialSum.withPublicKeys(keyring).toBytes());
  }
}

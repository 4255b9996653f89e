package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.sun.jna.Memory;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs in a JVM of its own, where every native block belongs to the one session. */
public class NativeMemoryIT {
  /** JNA keeps a few small blocks for itself. */
  private static final int JNA_OWN_BLOCK = 512;

  @Test
  void should_free_the_mask_tables_when_the_session_closes() throws Exception {
    List<String> options = List.of("-Dblindsum.test.port=" + SharedNode.address().getPort());

    List<String> lines =
        Commands.finish(Commands.java(NativeMemoryIT.class, options)).succeeded().lines();

    assertThat(Long.parseLong(lines.get(0))).as("bytes in use").isGreaterThan(100_000);
    assertThat(lines.get(1)).as("bytes left").isEqualTo("0");
  }

  /** Prints the bytes in native blocks while a session is open, and after it has closed. */
  public static void main(String[] arguments) throws Exception {
    String table = SharedNode.newKeyspace() + ".t";
    Policy policy =
        Policy.parse("blindsum.tables.\"" + table + "\".a { type = int, scheme = paillier }");
    List<Memory> blocks;
    try (CqlSession session =
        EncryptedSession.wrap(SharedNode.newSession(), policy, Keyring.generate())) {
      session.execute("CREATE TABLE " + table + " (k int PRIMARY KEY, a int)");
      session.execute("INSERT INTO " + table + " (k, a) VALUES (1, 2)");
      // Holding the blocks keeps the garbage collector from freeing them in the session's place.
      blocks = liveBlocks();
      System.out.println(blocks.stream().mapToLong(Memory::size).sum());
    }
    System.out.println(blocks.stream().filter(Memory::valid).mapToLong(Memory::size).sum());
    SharedNode.session().close();
  }

  private static List<Memory> liveBlocks() throws ReflectiveOperationException {
    Field registry = Memory.class.getDeclaredField("allocatedMemory");
    registry.setAccessible(true);
    return ((Map<?, ?>) registry.get(null))
        .values().stream()
            .map(reference -> (Memory) ((Reference<?>) reference).get())
            .filter(block -> block != null && block.size() > JNA_OWN_BLOCK)
            .toList();
  }
}

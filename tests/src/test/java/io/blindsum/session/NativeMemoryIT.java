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

/** Runs in a JVM of its own, where every native block belongs to the test's sessions. */
public class NativeMemoryIT {
  /** JNA keeps a few small blocks for itself. */
  private static final int JNA_OWN_BLOCK = 512;

  @Test
  void should_share_the_mask_tables_and_free_them_when_the_last_session_closes() throws Exception {
    List<String> options = List.of("-Dblindsum.test.port=" + SharedNode.address().getPort());

    List<String> lines =
        Commands.finish(Commands.java(NativeMemoryIT.class, options)).succeeded().lines();

    List<Long> bytes = lines.stream().map(Long::valueOf).toList();
    long ofOne = bytes.get(0);
    assertThat(ofOne).as("one session").isGreaterThan(100_000);
    assertThat(bytes.get(1)).as("two sessions").isLessThan(ofOne * 3 / 2);
    assertThat(bytes.get(2)).as("after the first has closed").isGreaterThan(ofOne / 2);
    assertThat(bytes.get(3)).as("after both have closed").isZero();
  }

  /** Prints the bytes in native blocks as each of two sessions writes, and as each closes. */
  public static void main(String[] arguments) throws Exception {
    String table = SharedNode.newKeyspace() + ".t";
    Policy policy =
        Policy.parse(
            "blindsum.tables.\""
                + table
                + "\".a { type = int, scheme = paillier, ring-length = 0 }");
    Keyring keyring = Keyring.generate();
    CqlSession first = EncryptedSession.wrap(SharedNode.newSession(), policy, keyring);
    CqlSession second = EncryptedSession.wrap(SharedNode.newSession(), policy, keyring);
    first.execute("CREATE TABLE " + table + " (k int PRIMARY KEY, a int)");
    second.refreshSchema();
    first.execute("INSERT INTO " + table + " (k, a) VALUES (1, 2)");
    printBytesInUse(liveBlocks());
    second.execute("INSERT INTO " + table + " (k, a) VALUES (2, 2)");
    // Holding the blocks keeps the garbage collector from freeing them in the sessions' place.
    List<Memory> blocks = liveBlocks();
    printBytesInUse(blocks);
    first.close();
    second.execute("INSERT INTO " + table + " (k, a) VALUES (3, 2)");
    printBytesInUse(blocks);
    second.close();
    printBytesInUse(blocks);
    SharedNode.session().close();
  }

  private static void printBytesInUse(List<Memory> blocks) {
    System.out.println(blocks.stream().filter(Memory::valid).mapToLong(Memory::size).sum());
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

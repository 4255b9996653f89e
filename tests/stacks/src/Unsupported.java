import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.policy.Policy;
import java.nio.file.Path;

/** Prints the error of each way to start, and whether the session that it gave away is closed. */
public class Unsupported {
  public static void main(String[] arguments) {
    Path config = Path.of("blindsum.conf");
    CqlSession plain = CqlSession.builder().build();
    attempt(() -> EncryptedSession.wrap(plain, config));
    attempt(() -> EncryptedSession.builder().withPolicy(config).build());
    attempt(() -> Policy.load(config).openKeyring());
    System.out.println("closed " + plain.isClosed());
  }

  private static void attempt(Runnable start) {
    try {
      start.run();
    } catch (BlindsumException e) {
      System.out.println(e.getMessage());
    }
  }
}

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Loader;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Also loads a file of JSON, and prints the row. */
public class LoadedPayroll {
  public static void main(String[] arguments) throws IOException {
    Payroll.main(arguments);
    Path file = Files.writeString(Path.of("staff.jsonl"), "{\"id\": 4, \"salary\": 800}\n");
    new Loader(new LoadOptions(arguments[0]).withFile(file), LoadListener.SILENT)
        .load(
            CqlSession.builder()::build, Payroll.CONFIG, Policy.load(Payroll.CONFIG)::openKeyring);
    try (CqlSession session = EncryptedSession.builder().withPolicy(Payroll.CONFIG).build()) {
      Payroll.print(session, "SELECT salary FROM " + arguments[0] + " WHERE id = 4");
    }
  }
}

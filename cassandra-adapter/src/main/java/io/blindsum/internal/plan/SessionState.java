package io.blindsum.internal.plan;

import io.blindsum.core.keys.Keyring;
import java.util.List;
import java.util.Optional;

/** What a session holds beside its policy and the schema. Asking sends no request. */
public interface SessionState {

  /** The keyring in use. */
  Keyring keyring();

  /** What a sample of the table's cells showed, or empty if none has been taken. */
  Optional<List<Mismatch>> sampled(ExpectedTable table);
}

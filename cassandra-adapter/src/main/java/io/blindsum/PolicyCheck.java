package io.blindsum;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.check.PolicyAudit;
import io.blindsum.internal.check.TableInspector;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.driver.DriverBackend;
import io.blindsum.policy.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compares a policy and a keyring with each other, and with the schema, records and stored cells of
 * the policy's tables, as {@code blindsum check} does. A running application can call {@link
 * EncryptedSession#check} instead. Immutable, and its calls block.
 *
 * <pre>{@code
 * PolicyCheck.of(plain, policy, keyring).run().requireAgreement();
 * }</pre>
 */
public final class PolicyCheck {
  private final CqlSession plain;
  private final Policy policy;
  private final Keyring keyring;
  private final @Nullable QualifiedName table;

  private PolicyCheck(
      CqlSession plain, Policy policy, Keyring keyring, @Nullable QualifiedName table) {
    this.plain = plain;
    this.policy = policy;
    this.keyring = keyring;
    this.table = table;
  }

  /** A check of every table, through the driver's own session, which stays open. */
  public static PolicyCheck of(CqlSession plain, Policy policy, Keyring keyring) {
    if (plain instanceof EncryptedSession) {
      throw new BlindsumException(
          "This session is encrypted. Call its check(), or give a plain one");
    }
    return new PolicyCheck(plain, policy, keyring, null);
  }

  /** Returns a check of one table, named {@code keyspace.table} as in the policy. */
  public PolicyCheck withTable(String name) {
    return new PolicyCheck(plain, policy, keyring, QualifiedName.require(name));
  }

  /** Reports every mismatch, and changes nothing. */
  public CheckReport run() {
    return run(false);
  }

  /**
   * Writes or replaces the record of each table whose cells agree with the policy, and reports the
   * mismatches that remain. It needs the full keyring, and permission to alter the tables.
   */
  public CheckReport record() {
    return run(true);
  }

  private CheckReport run(boolean writeRecords) {
    try (CellEngine engine = CellEngine.create(keyring)) {
      return run(new TableInspector(new DriverBackend(plain), policy, engine), table, writeRecords);
    }
  }

  static CheckReport run(
      TableInspector inspector, @Nullable QualifiedName table, boolean writeRecords) {
    PolicyAudit audit = PolicyAudit.run(inspector, table, writeRecords);
    return new CheckReport(audit.tables, List.copyOf(audit.mismatches), audit.notes);
  }
}

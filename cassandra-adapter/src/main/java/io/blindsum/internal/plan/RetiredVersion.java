package io.blindsum.internal.plan;

/** The refusal of a write under a retired key version, which a newer keyring would avoid. */
public final class RetiredVersion extends SchemaMismatch {
  private static final long serialVersionUID = 1L;

  private final int version;

  RetiredVersion(int version, String message) {
    super(message);
    this.version = version;
  }

  public int version() {
    return version;
  }
}

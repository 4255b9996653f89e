package io.blindsum.proxy.internal.statement;

/** The client must prepare a statement again. */
final class UnpreparedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final byte[] id;

  UnpreparedException(byte[] id) {
    super("The proxy does not have this prepared statement", null, false, false);
    this.id = id;
  }
}

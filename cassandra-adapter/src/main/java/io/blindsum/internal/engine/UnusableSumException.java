package io.blindsum.internal.engine;

/** Why the server's answer for a split cannot be used. It never reaches the application. */
final class UnusableSumException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  enum Remedy {
    /** The column's selectors have changed, so ask again. */
    REPEAT,
    /** The split has more cells than one sum may take. */
    CUT,
    /** The same, and if it cannot be cut then the client reads it, whatever the mode. */
    CUT_OR_CLIENT,
    /** Only opening the cells can give an answer. */
    CLIENT
  }

  final Remedy remedy;

  UnusableSumException(Remedy remedy, String reason) {
    super(reason, null, false, false);
    this.remedy = remedy;
  }
}

package io.blindsum.proxy.internal.statement;

/**
 * The limits that follow from the size of the heap. The numbers are in bytes unless they say
 * otherwise.
 */
public record MemoryLimits(long heap) {
  private static final int MEGABYTE = 1 << 20;

  /** About what a plan takes for each character of its statement. */
  static final int PLAN_BYTES_PER_CHARACTER = 25;

  /** One request, once it is decompressed. Cassandra's default is no higher. */
  public int frame() {
    return (int) Math.min(16 * MEGABYTE, requests() / 2);
  }

  /** All requests in flight. Decoded, a frame of short values takes sixteen times its size. */
  public long requests() {
    return heap / 32;
  }

  /** The characters of one request's statements. Parsing takes up to 200 bytes for each. */
  public int textCharacters() {
    return (int) Math.min(frame(), heap / 1024);
  }

  /** One answer. */
  public int result() {
    return (int) Math.min(256 * MEGABYTE, heap / 16);
  }

  /** Where the proxy ends a page that has fewer rows than the client asked for. */
  int page() {
    return Math.min(16 * MEGABYTE, result() / 4);
  }

  /**
   * Each of these: the rows being collected, the answers that clients have yet to read, the
   * prepared statements, the plans and the cursors.
   */
  public long store() {
    return heap / 8;
  }
}

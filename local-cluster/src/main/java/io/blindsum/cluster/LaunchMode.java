package io.blindsum.cluster;

/** How a node's process stands to the JVM that starts it. */
enum LaunchMode {
  /** It ends with that JVM, and is in the same process session. */
  TIED,

  /** It ends with that JVM, but leads a process session of its own. */
  TIED_APART,

  /** It outlives that JVM, in a process session of its own. */
  DETACHED
}

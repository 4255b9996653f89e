package io.blindsum.policy;

import com.datastax.oss.driver.api.core.config.DriverOption;
import io.blindsum.core.BlindsumException;

/**
 * Where aggregates of encrypted columns are computed. A sum on the server cannot tell a cell that
 * was copied from another row.
 */
public enum Aggregation {
  /** Wherever is quicker. Only exact Symmetria sums may run on the server. */
  AUTO,
  /**
   * On the server, which adds floats and doubles as rounded to their scale. A statement that the
   * server cannot answer fails and says why.
   */
  SERVER,
  /** On the client, which pages the cells and checks each against its row. The default. */
  CLIENT;

  /** The key {@code blindsum.aggregation} of an execution profile, which overrides the policy. */
  public static final DriverOption PROFILE_OPTION = ProfileOption.AGGREGATION;

  /**
   * Reads a mode's name in any case.
   *
   * @throws BlindsumException if it is none of the three
   */
  public static Aggregation parse(String name) {
    for (Aggregation mode : values()) {
      if (mode.name().equalsIgnoreCase(name)) {
        return mode;
      }
    }
    throw new BlindsumException("aggregation must be auto, server or client, not '" + name + "'");
  }

  private enum ProfileOption implements DriverOption {
    AGGREGATION;

    @Override
    public String getPath() {
      return "blindsum.aggregation";
    }
  }
}

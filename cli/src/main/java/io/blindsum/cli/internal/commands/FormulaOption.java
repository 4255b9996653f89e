package io.blindsum.cli.internal.commands;

import picocli.CommandLine.Option;

/** The option of each command that writes CSV. */
public final class FormulaOption {
  @Option(
      names = "--no-escape-formulas",
      description = "In CSV, put no apostrophe before text that a spreadsheet would run.")
  private boolean keepFormulas;

  /** Whether text that a spreadsheet would run gets an apostrophe before it. */
  public boolean escapes() {
    return !keepFormulas;
  }
}

package io.blindsum.mpi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.cli.Blindsum;
import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.internal.Logging;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts ranks that each run this JVM's program again, through Open MPI's {@code mpirun}. */
record Mpirun(int ranks, @Nullable Path hostfile) {
  /** Ranks talk through shared memory, and to mpirun over loopback. */
  private static final String ON_THIS_MACHINE =
      "--allow-run-as-root --host localhost --oversubscribe --mca pml ob1 --mca mpi_yield_when_idle 1";

  /** Version 4 looks for ssh and a network unless told not to. Version 5 refuses these options. */
  private static final String FOR_VERSION_4 =
      " --mca plm isolated --mca oob_tcp_if_include lo"
          + " --mca btl self,vader --mca btl_vader_single_copy_mechanism none";

  private static final String FOR_VERSION_5 = " --mca btl self,sm --mca smsc ^cma";

  /**
   * Runs the job on this process's standard output and error, and returns its exit status.
   *
   * <p>Ranks on this machine inherit the environment. None of it is exported to other hosts, since
   * that would put {@code BLINDSUM_PASSPHRASE} in a message.
   */
  int run(List<String> arguments) {
    try {
      ProcessBuilder builder = new ProcessBuilder(command(arguments, isVersion4())).inheritIO();
      // Otherwise the search for hardware tries to reach X servers and graphics drivers.
      builder.environment().putIfAbsent("HWLOC_COMPONENTS", "-gl,-opencl");
      Process job = builder.start();
      Runtime.getRuntime().addShutdownHook(new Thread(job::destroy));
      int status = job.waitFor();
      if (status > ExitStatus.REJECTED_ROWS) {
        throw new BlindsumException(
            "The MPI job failed: a rank died or could not start (mpirun's status is %d)."
                .formatted(status));
      }
      return status;
    } catch (IOException e) {
      throw new BlindsumException("Cannot start mpirun. Install Open MPI, as in openmpi-bin.", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BlindsumException("The MPI job was interrupted.", e);
    }
  }

  private static boolean isVersion4() throws IOException {
    Process mpirun = new ProcessBuilder("mpirun", "--version").redirectErrorStream(true).start();
    try (InputStream version = mpirun.getInputStream()) {
      return new String(version.readAllBytes(), UTF_8).contains(") 4.");
    }
  }

  private List<String> command(List<String> arguments, boolean version4) {
    List<String> command = new ArrayList<>(List.of("mpirun", "-n", Integer.toString(ranks)));
    // A JVM has threads of its own, so it must not be bound to one core.
    command.addAll(List.of("--bind-to", "none", "--stdin", "none"));
    if (!Logging.isDebug() && hostfile == null && version4) {
      command.add("--quiet");
    }
    if (hostfile == null) {
      command.addAll(
          List.of((ON_THIS_MACHINE + (version4 ? FOR_VERSION_4 : FOR_VERSION_5)).split(" ")));
    } else {
      command.addAll(List.of("--hostfile", hostfile.toString()));
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(jvmOptions());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Blindsum.class.getName()));
    command.addAll(arguments);
    return command;
  }

  /** Options from the environment stay there, since they may hold passwords. */
  private static List<String> jvmOptions() {
    String inherited =
        Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
            .map(System::getenv)
            .collect(Collectors.joining(" "));
    String unquoted = inherited.replaceAll("[\"']", "");
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-X") || option.startsWith("-D"))
        .filter(option -> !option.startsWith("-Dblindsum.stderr.tty"))
        .filter(option -> !unquoted.contains(option.replaceAll("[\"']", "")))
        .toList();
  }
}

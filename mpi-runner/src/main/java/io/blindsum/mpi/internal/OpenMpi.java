package io.blindsum.mpi.internal;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.IntByReference;
import io.blindsum.core.BlindsumException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The few calls that a rank makes, on all ranks of the job. They go straight to Open MPI's C
 * library, whose binary interface is the same in versions 4 and 5: most builds of it have no Java
 * bindings. Only the main thread may use it.
 */
final class OpenMpi {
  private static final String LIBRARY = Platform.isMac() ? "libmpi.40.dylib" : "libmpi.so.40";
  private static final int THREAD_FUNNELED = 1;
  private static final int TAG = 0;

  /** Room for an MPI_Status, which takes 24 bytes. */
  private static final int STATUS_BYTES = 64;

  private final NativeLibrary library;
  private final Pointer world;
  private final Pointer bytes;
  private final Memory status = new Memory(STATUS_BYTES);

  private OpenMpi(NativeLibrary library) {
    this.library = library;
    world = library.getGlobalVariableAddress("ompi_mpi_comm_world");
    bytes = library.getGlobalVariableAddress("ompi_mpi_byte");
  }

  static OpenMpi initialize() {
    try {
      OpenMpi mpi = new OpenMpi(NativeLibrary.getInstance(besideMpirun().orElse(LIBRARY)));
      mpi.call("MPI_Init_thread", null, null, THREAD_FUNNELED, new IntByReference());
      return mpi;
    } catch (UnsatisfiedLinkError | IOException e) {
      throw new BlindsumException(
          "Cannot load %s. Install Open MPI 4 or 5, and put its mpirun on the PATH or its library's directory in LD_LIBRARY_PATH."
              .formatted(LIBRARY),
          e);
    }
  }

  /** The library must be of the same installation as mpirun, which need not be the system's. */
  private static Optional<String> besideMpirun() throws IOException {
    for (String directory :
        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      Path mpirun = Path.of(directory, "mpirun");
      if (Files.isExecutable(mpirun)) {
        Path real = mpirun.toRealPath();
        return Stream.of("../lib/", "../lib64/")
            .map(folder -> real.resolveSibling(folder + LIBRARY))
            .filter(Files::exists)
            .map(Path::toString)
            .findFirst();
      }
    }
    return Optional.empty();
  }

  int rank() {
    IntByReference rank = new IntByReference();
    call("MPI_Comm_rank", world, rank);
    return rank.getValue();
  }

  int size() {
    IntByReference size = new IntByReference();
    call("MPI_Comm_size", world, size);
    return size.getValue();
  }

  void send(int receiver, byte[] message) {
    call("MPI_Send", message, message.length, bytes, receiver, TAG, world);
  }

  /** The next message from a rank, if one has arrived. */
  byte @Nullable [] poll(int sender) {
    IntByReference arrived = new IntByReference();
    call("MPI_Iprobe", sender, TAG, world, arrived, status);
    if (arrived.getValue() == 0) {
      return null;
    }
    IntByReference length = new IntByReference();
    call("MPI_Get_count", status, bytes, length);
    byte[] message = new byte[length.getValue()];
    call("MPI_Recv", message, message.length, bytes, sender, TAG, world, status);
    return message;
  }

  void finish() {
    call("MPI_Finalize");
  }

  void abort(int exitStatus) {
    call("MPI_Abort", world, exitStatus);
  }

  private void call(String function, @Nullable Object... arguments) {
    int error = library.getFunction(function).invokeInt(arguments);
    if (error != 0) {
      throw new BlindsumException(function + " failed with error " + error + ".");
    }
  }
}

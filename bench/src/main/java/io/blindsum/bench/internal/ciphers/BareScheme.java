package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.core.encoder.PivotPlacement;
import io.blindsum.core.encoder.insecure.InsecureASEnc;
import io.blindsum.core.encoder.insecure.InsecureEncryptor;
import io.blindsum.core.encoder.insecure.InsecureFSEnc;
import io.blindsum.core.encoder.insecure.InsecureIncrementalRache;
import io.blindsum.core.encoder.insecure.InsecureRache;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.paillier.Paillier;
import io.blindsum.core.paillier.PaillierCiphertext;
import io.blindsum.core.scheme.AdditiveScheme;
import io.blindsum.core.symmetria.Symmetria;
import io.blindsum.core.symmetria.SymmetriaCiphertext;
import io.blindsum.seal.LatticeCiphertext;
import io.blindsum.seal.LatticeParameters;
import io.blindsum.seal.LatticeScheme;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/**
 * A scheme under a new key and with no cell around it, which is what the papers time. CKKS and BGV
 * encrypt with the public key, as they do there.
 */
public record BareScheme<C>(AdditiveScheme<C> writer, AdditiveScheme<C> reader, Runnable closer)
    implements AutoCloseable {
  /** The encoders that the papers describe. */
  public static final List<String> PUBLISHED =
      List.of("rache", "incremental-rache", "asenc", "fsenc");

  /** One of {@link CellMakers#SCHEMES}. Paillier gets its full mask table. */
  public static BareScheme<?> named(String scheme) {
    return switch (scheme) {
      case "symmetria" -> symmetria();
      case "paillier" -> paillier(true);
      case "ckks" -> lattice(LatticeParameters.CKKS);
      case "bgv" -> lattice(LatticeParameters.BGV);
      default -> throw new IllegalArgumentException("No scheme is called " + scheme);
    };
  }

  public static BareScheme<SymmetriaCiphertext> symmetria() {
    Symmetria scheme = Symmetria.fromSeed(newSeed());
    return new BareScheme<>(scheme, scheme, () -> {});
  }

  /** The least mask table is enough to fill an encoder's cache. */
  public static BareScheme<PaillierCiphertext> paillier(boolean fullTable) {
    Paillier scheme =
        Paillier.fromSeed(
            newSeed(), Map.of("ring-length", "0", "memory-budget", fullTable ? "128MB" : "2MB"));
    scheme.buildFullTable();
    return new BareScheme<>(scheme, scheme, scheme::close);
  }

  public static BareScheme<LatticeCiphertext> lattice(LatticeParameters parameters) {
    LatticeScheme reader = LatticeScheme.withSecretKey(parameters, newSeed());
    LatticeScheme writer = LatticeScheme.withPublicKey(parameters, reader.publicKey());
    return new BareScheme<>(
        writer, reader, () -> List.of(writer, reader).forEach(LatticeScheme::close));
  }

  public static byte[] newSeed() {
    return Primitives.randomBytes(Primitives.KEY_LENGTH);
  }

  /** The scheme's own encryption. */
  public Encrypter<C> base() {
    return checked(writer::encrypt);
  }

  /**
   * One of the {@link #PUBLISHED} encoders, with its cache built for values up to the largest.
   * FSEnc has no rings, so its offline work is counted.
   */
  public Encrypter<C> published(String encoder, long largest) {
    int bits = BigInteger.valueOf(largest).bitLength();
    Encrypter<C> encrypter =
        checked(
            switch (encoder) {
              case "rache" -> new InsecureRache<>(writer, 2, bits);
              case "incremental-rache" -> incremental(32, false);
              case "asenc" -> new InsecureASEnc<>(writer, 2, bits);
              case "fsenc" -> new InsecureFSEnc<>(writer, 10, 0);
              default -> throw new IllegalArgumentException("No encoder is called " + encoder);
            });
    encrypter.encrypt(largest);
    return encrypter;
  }

  public InsecureIncrementalRache<C> incremental(int pivots, boolean nuancesOnTheFly) {
    return new InsecureIncrementalRache<>(writer, pivots, PivotPlacement.EVEN, nuancesOnTheFly);
  }

  public Encrypter<C> checked(InsecureEncryptor<C> encryptor) {
    return new Encrypter<>() {
      @Override
      public C encrypt(long value) {
        return encryptor.encrypt(BigInteger.valueOf(value));
      }

      @Override
      public BigInteger total(List<C> ciphertexts) {
        // Pairwise, since a Paillier running sum prepares each term for being used often.
        return reader.decrypt(ciphertexts.stream().reduce(reader::add).orElseThrow());
      }
    };
  }

  @Override
  public void close() {
    closer.run();
  }
}

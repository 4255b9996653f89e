package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.internal.core.type.UserDefinedTypeBuilder;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.Term;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;

/** Short ways to write types and values in tests. */
final class Samples {
  static final UserDefinedType ADDRESS =
      new UserDefinedTypeBuilder("shop", "address")
          .withField("street", DataTypes.TEXT)
          .withField("\"Zip\"", DataTypes.INT)
          .build();

  private Samples() {}

  static DataType type(String cql) {
    return CqlTypes.resolve(
        CqlTypes.parse(cql), name -> Optional.of(ADDRESS).filter(a -> a.getName().equals(name)));
  }

  static Term term(String cql) {
    return ((Command.Insert) CqlParser.parse("INSERT INTO t (c) VALUES (" + cql + ")").command())
        .values()
        .get(0);
  }

  static ByteBuffer value(String type, String literal) {
    return Literals.encode(term(literal), type(type), (marker, as) -> null);
  }

  /** Bytes in the middle of a larger buffer, as the driver hands them out. */
  static ByteBuffer hex(String digits) {
    byte[] bytes = HexFormat.of().parseHex("ee" + digits.replace(" ", "") + "ee");
    return ByteBuffer.wrap(bytes, 1, bytes.length - 2);
  }
}

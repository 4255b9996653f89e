package io.blindsum.internal.expression;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Numbers;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How alike two vectors of floats are. A node adds the terms of long vectors in an order that
 * depends on its processor, so its last digits can differ from these.
 */
final class SimilarityFunctions {
  private SimilarityFunctions() {}

  /** A measure of two vectors of one length. */
  private interface Similarity {
    float of(FloatBuffer left, FloatBuffer right);
  }

  static Map<String, ScalarFunctions.Overloads> all() {
    return Map.of(
        "similaritycosine", overloads((left, right) -> (1 + cosine(left, right)) / 2),
        "similaritydotproduct", overloads((left, right) -> (1 + dotProduct(left, right)) / 2),
        "similarityeuclidean", overloads((left, right) -> 1 / (1 + squaredDistance(left, right))));
  }

  private static ScalarFunctions.Overloads overloads(Similarity similarity) {
    return arguments ->
        arguments.stream()
            .map(Operand::preferredType)
            .filter(Objects::nonNull)
            .filter(CqlTypes::isFloatVector)
            .limit(1)
            .map(
                type ->
                    Signature.strict(
                        List.of(type, type),
                        DataTypes.FLOAT,
                        values ->
                            Numbers.ofFloat(
                                similarity.of(
                                    values.get(0).asFloatBuffer(), values.get(1).asFloatBuffer()))))
            .toList();
  }

  private static float cosine(FloatBuffer left, FloatBuffer right) {
    if (isZero(left) || isZero(right)) {
      throw new InvalidValueException("a vector of zeros has no cosine");
    }
    return (float)
        (dotProduct(left, right)
            / Math.sqrt((double) dotProduct(left, left) * dotProduct(right, right)));
  }

  private static boolean isZero(FloatBuffer vector) {
    return IntStream.range(0, vector.limit()).allMatch(i -> vector.get(i) == 0);
  }

  private static float dotProduct(FloatBuffer left, FloatBuffer right) {
    float sum = 0;
    for (int i = 0; i < left.limit(); i++) {
      sum += left.get(i) * right.get(i);
    }
    return sum;
  }

  private static float squaredDistance(FloatBuffer left, FloatBuffer right) {
    float sum = 0;
    for (int i = 0; i < left.limit(); i++) {
      float gap = left.get(i) - right.get(i);
      sum += gap * gap;
    }
    return sum;
  }
}

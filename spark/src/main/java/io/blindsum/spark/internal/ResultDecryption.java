package io.blindsum.spark.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.sum.PartialSum;
import io.blindsum.core.sum.SumDecryptor;
import io.blindsum.policy.Policy;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finishes a query's sums of one column. It runs on the driver, and is not serialisable. */
public final class ResultDecryption {
  private final Policy policy;
  private final SummedColumn column;
  private final Statistic statistic;
  private final DataType type;

  public ResultDecryption(Policy policy, String keyspaceTableColumn, Statistic statistic) {
    this.policy = policy;
    this.column = SummedColumn.find(policy, keyspaceTableColumn);
    this.statistic = statistic;
    this.type = statistic.type(column.type(), column.spec().scale());
  }

  /** Gives the query's rows as a local relation, which Spark collects without running a job. */
  public Dataset<Row> run(Dataset<Row> result, String resultColumn) {
    int index = indexOf(result, resultColumn);
    Keyring keyring = policy.openKeyring();
    if (keyring.isWriter()) {
      throw column.failure(new BlindsumException("this is a writer keyring, which cannot read"));
    }
    List<Row> sums = collect(result, keyring);
    List<Row> numbers;
    try (SumDecryptor decryptor = new SumDecryptor(keyring, column.spec())) {
      numbers = sums.parallelStream().map(row -> decrypt(row, index, decryptor)).toList();
    } catch (BlindsumException e) {
      throw column.failure(e);
    }
    StructField[] fields = result.schema().fields().clone();
    fields[index] = DataTypes.createStructField(fields[index].name(), type, true);
    return result.sparkSession().createDataFrame(numbers, new StructType(fields));
  }

  private int indexOf(Dataset<Row> result, String name) {
    String[] names = result.columns();
    boolean exact =
        Boolean.parseBoolean(result.sparkSession().conf().get("spark.sql.caseSensitive"));
    int[] found =
        IntStream.range(0, names.length)
            .filter(i -> exact ? names[i].equals(name) : names[i].equalsIgnoreCase(name))
            .toArray();
    if (found.length != 1) {
      throw column.failure(
          new BlindsumException(
              "the result must have one column named %s, but has %s"
                  .formatted(name, Arrays.toString(names))));
    }
    DataType stored = result.schema().fields()[found[0]].dataType();
    if (!stored.equals(DataTypes.BinaryType)) {
      throw column.failure(
          new BlindsumException(
              "the result's %s is of type %s, so BlindSums.sum did not make it"
                  .formatted(name, stored.simpleString())));
    }
    return found[0];
  }

  /**
   * The rows may have columns that were decrypted before. Spark collects those where they are, but
   * would send them to the executors to iterate over them.
   */
  private List<Row> collect(Dataset<Row> result, Keyring keyring) {
    // The query may sum any of the policy's columns, and it runs in the first call for one of them.
    boolean paillier =
        policy.tables().stream()
            .flatMap(table -> table.columns().values().stream())
            .anyMatch(each -> each.scheme().equals("paillier"));
    return paillier && keyring.isFull() && !result.isLocal()
        ? PublicKeys.shareDuring(
            result.sparkSession().sparkContext(), keyring, result::collectAsList)
        : result.collectAsList();
  }

  private Row decrypt(Row row, int index, SumDecryptor decryptor) {
    @Nullable Object[] values = new Object[row.length()];
    Arrays.setAll(values, row::get);
    if (values[index] instanceof byte[] bytes) {
      values[index] = number(SumBuffer.read(bytes), decryptor);
    }
    return RowFactory.create(values);
  }

  private @Nullable Object number(PartialSum sum, SumDecryptor decryptor) {
    sum.schemes().forEach(this::requireChosen);
    BigDecimal total = decryptor.decrypt(sum);
    if (total.scale() != 0 && column.type().isInteger()) {
      // Only a cell's sealed copy is bound to its type.
      throw new BlindsumException("some cells are from when it had another type");
    }
    return sum.count() == 0 ? null : statistic.value(total, sum.count(), type);
  }

  /**
   * Only Symmetria's sums are authenticated. An executor must not be able to pick another scheme,
   * in which it could add what it likes, or probe the key.
   */
  private void requireChosen(String scheme) {
    if (!scheme.equals("symmetria") && !scheme.equals(column.spec().scheme().orElseThrow())) {
      throw new BlindsumException(
          "the sum has %s cells, which is not the column's scheme. If the column had that scheme before, run blindsum reencrypt"
              .formatted(scheme));
    }
  }
}

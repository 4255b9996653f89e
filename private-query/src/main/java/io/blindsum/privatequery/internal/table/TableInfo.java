package io.blindsum.privatequery.internal.table;

import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.internal.wire.Sha256;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's public metadata: all that an analyst needs to plan and to encrypt a query. Immutable.
 *
 * @param omitted for each column that is not served, the reason
 * @param contents a hash of the rows, so that any change to them changes the metadata
 */
public record TableInfo(
    String name, int rows, List<ColumnInfo> columns, Map<String, String> omitted, String contents) {
  public static final int MOST_ROWS = 1 << 30;
  public static final int MOST_NAME_BYTES = 1024;

  public ColumnInfo column(int index) {
    return columns.get(index);
  }

  public byte[] toBytes() {
    MessageEncoder out = new MessageEncoder().text(name).integer(rows);
    out.list(columns, column -> column.write(out));
    out.list(omitted.entrySet(), entry -> out.text(entry.getKey()).text(entry.getValue()));
    return out.text(contents).finish();
  }

  public static TableInfo read(byte[] message) {
    MessageDecoder in = new MessageDecoder(message);
    String name = in.text(MOST_NAME_BYTES);
    int rows = in.integer(MOST_ROWS);
    List<ColumnInfo> columns = in.list(Short.MAX_VALUE, () -> ColumnInfo.read(in));
    Map<String, String> omitted = new TreeMap<>();
    for (int left = in.integer(Short.MAX_VALUE); left > 0; left--) {
      omitted.put(in.text(MOST_NAME_BYTES), in.text(ProviderCall.MOST_BYTES));
    }
    TableInfo info = new TableInfo(name, rows, columns, omitted, in.text(Sha256.HEX_LENGTH));
    in.finish();
    return info;
  }
}

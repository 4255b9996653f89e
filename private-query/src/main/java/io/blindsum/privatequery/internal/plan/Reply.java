package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.ShapeCodec;
import io.blindsum.privatequery.internal.table.RowGroup;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.seal.internal.bfv.BfvCiphertext;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.util.List;

/** A provider's response: encrypted partial sums, and the public facts that lay them out. */
public record Reply(List<RowGroup> groups, SlotDigits digits, List<BfvCiphertext> answers) {
  public byte[] toBytes(BfvParameters parameters) {
    MessageEncoder out = new MessageEncoder();
    out.list(groups, group -> group.write(out));
    out.integer(digits.bits()).list(digits.counts(), out::integer);
    return out.list(answers, answer -> out.bytes(answer.toBytes(parameters))).finish();
  }

  public static Reply read(byte[] message, BfvParameters parameters) {
    MessageDecoder in = new MessageDecoder(message);
    Reply reply =
        new Reply(
            in.list(TableInfo.MOST_ROWS, () -> RowGroup.read(in)),
            new SlotDigits(
                in.integer(Long.SIZE),
                in.list(ShapeCodec.MOST_MEASURES, () -> in.integer(SlotDigits.MOST_CHANNELS))),
            in.list(QueryPlan.MOST_ANSWERS, () -> in.ciphertext(parameters, 1)));
    in.finish();
    return reply;
  }
}

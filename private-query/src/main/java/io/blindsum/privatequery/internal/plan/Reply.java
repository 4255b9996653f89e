package io.blindsum.privatequery.internal.plan;

import io.blindsum.privatequery.internal.query.ShapeCodec;
import io.blindsum.privatequery.internal.table.Group;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.Decoder;
import io.blindsum.privatequery.internal.wire.Encoder;
import io.blindsum.seal.internal.bfv.BfvParameters;
import io.blindsum.seal.internal.bfv.Ciphertext;
import java.util.List;

/** A provider's response: encrypted partial sums, and the public facts that lay them out. */
public record Reply(List<Group> groups, Digits digits, List<Ciphertext> answers) {
  public byte[] toBytes(BfvParameters parameters) {
    Encoder out = new Encoder();
    out.list(groups, group -> group.write(out));
    out.integer(digits.bits()).list(digits.counts(), out::integer);
    return out.list(answers, answer -> out.bytes(answer.toBytes(parameters))).finish();
  }

  public static Reply read(byte[] message, BfvParameters parameters) {
    Decoder in = new Decoder(message);
    Reply reply =
        new Reply(
            in.list(TableInfo.MOST_ROWS, () -> Group.read(in)),
            new Digits(
                in.integer(Long.SIZE),
                in.list(ShapeCodec.MOST_MEASURES, () -> in.integer(Digits.MOST_CHANNELS))),
            in.list(Plan.MOST_ANSWERS, () -> in.ciphertext(parameters, 1)));
    in.finish();
    return reply;
  }
}

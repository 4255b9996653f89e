package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.FakeBackend;
import io.blindsum.internal.backend.Page;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.plan.BlobValues;
import io.blindsum.internal.plan.FakeSchema;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A statement that comes as text, from a front that translates nothing. */
final class FakeRequest implements Request<FakeRequest.Answer>, Invocation {
  static final long TIMESTAMP = 1234;

  record Answer(Page page, Cursor cursor) {}

  private final FakeBackend backend;
  private final String text;
  private final List<ByteBuffer> values;
  private Consumer<Attributes> settings = attributes -> {};
  private List<Invocation> batch;

  FakeRequest(FakeBackend backend, String text, ByteBuffer... values) {
    this.backend = backend;
    this.text = text;
    this.values = List.of(values);
  }

  FakeRequest with(Consumer<Attributes> change) {
    settings = settings.andThen(change);
    return this;
  }

  /** Makes this a logged batch of other statements. */
  FakeRequest of(FakeRequest... statements) {
    batch = List.of(statements);
    return this;
  }

  @Override
  public List<Invocation> statements() {
    return batch != null ? batch : List.of(this);
  }

  @Override
  public OptionalInt batchType() {
    return batch != null ? OptionalInt.of(0) : OptionalInt.empty();
  }

  @Override
  public CqlIdentifier keyspace() {
    return FakeSchema.SHOP;
  }

  @Override
  public Attributes attributes() {
    Attributes attributes = backend.newAttributes();
    settings.accept(attributes);
    return attributes;
  }

  @Override
  public long takeTimestamp() {
    return TIMESTAMP;
  }

  @Override
  public boolean mayBlock() {
    return false;
  }

  @Override
  public CompletionStage<Answer> forward(long timestamp) {
    return backend.execute(unchanged()).thenApply(page -> new Answer(page, null));
  }

  @Override
  public Answer resultOf(Page page, Cursor cursor) {
    return new Answer(page, cursor);
  }

  @Override
  public Throwable failureOf(Throwable error) {
    return error;
  }

  @Override
  public String text() {
    return text;
  }

  @Override
  public PreparedPlan prepared() {
    return null;
  }

  @Override
  public List<ByteBuffer> values() {
    return values;
  }

  @Override
  public Map<String, ByteBuffer> namedValues() {
    return Map.of();
  }

  @Override
  public Query unchanged() {
    return new Query.TextQuery(text, ByteRow.copyOf(values), attributes());
  }

  @Override
  public boolean fits(BlobValues.BlobMarker marker, DataType expected) {
    return true;
  }

  @Override
  public ByteBuffer bytesOf(BlobValues.BlobMarker marker) {
    return values.get(marker.index());
  }
}
